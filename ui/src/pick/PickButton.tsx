import { SquareDashedMousePointer } from "lucide-react";
import { usePreview } from "../canvas/store";
import { Button, Hint } from "../design/Button";
import { Pill } from "../design/Pill";
import { commandKey } from "../design/words";
import { stopPicking, togglePicking, usePick } from "./store";
import "./PickButton.css";

export function PickButton() {
  const isPicking = usePick((state) => state.isPicking);
  const hasPage = usePreview((state) => state.address !== null);
  return (
    <Hint text={`Pick an element (${commandKey("Shift+C")})`}>
      <Button
        className="icon-button pick-button"
        aria-label="Pick an element"
        aria-pressed={isPicking}
        disabled={!hasPage}
        onClick={togglePicking}
      >
        <SquareDashedMousePointer />
      </Button>
    </Hint>
  );
}

export function PickPill() {
  const isPicking = usePick((state) => state.isPicking);
  if (!isPicking) return null;
  return (
    <Pill role="status" data-picking>
      <SquareDashedMousePointer data-tone="accent" />
      <span className="strong">Click an element</span>
      <span className="quiet truncated">or walk with the arrow keys and press Enter</span>
      <span className="pill-divider" />
      <Button onClick={stopPicking}>Cancel</Button>
    </Pill>
  );
}
