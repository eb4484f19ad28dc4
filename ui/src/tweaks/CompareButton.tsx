import { SquareSplitHorizontal } from "lucide-react";
import type { KeyboardEvent } from "react";
import { COMPARE_KEY } from "../../bridge/compare";
import { Button, Hint } from "../design/Button";
import { Pill } from "../design/Pill";
import { compare, useTweaks } from "./store";

const isPress = (event: KeyboardEvent) => event.key === " " || event.key === "Enter";

/** Shows the saved look for as long as it is held down. */
export function CompareButton() {
  const isComparing = useTweaks((state) => state.isComparing);
  const hasDrafts = useTweaks((state) => state.drafts.size > 0);
  return (
    <Hint text={`Hold to see the saved look (${COMPARE_KEY})`}>
      <Button
        className="icon-button"
        aria-label="Compare with the saved look"
        aria-pressed={isComparing}
        disabled={!hasDrafts}
        onPointerDown={(event) => {
          event.currentTarget.setPointerCapture(event.pointerId);
          compare(true);
        }}
        onLostPointerCapture={() => compare(false)}
        onKeyDown={(event) => isPress(event) && compare(true)}
        onKeyUp={(event) => isPress(event) && compare(false)}
        onBlur={() => compare(false)}
      >
        <SquareSplitHorizontal />
      </Button>
    </Hint>
  );
}

/** The key works with the popover closed, so the page itself says which look it has. */
export function ComparePill() {
  const isComparing = useTweaks((state) => state.isComparing);
  if (!isComparing) return null;
  return (
    <Pill role="status" style={{ paddingRight: 16 }}>
      <SquareSplitHorizontal data-tone="accent" />
      <span className="strong">Showing the saved look</span>
    </Pill>
  );
}
