import { SquareDashedMousePointer, X } from "lucide-react";
import type { KeyboardEvent } from "react";
import type { ElementFacts, PickedElement } from "../backend/types";
import { Button, Hint } from "../design/Button";
import { DIRECTIONS, order, togglePicking, unpick, useOutlines, usePick } from "./store";
import "./ElementChip.css";

/** The picked element, which goes with the next request. */
export function PickedChip() {
  const facts = usePick((state) => state.element?.facts);
  const isInSight = useOutlines((state) => state.picked !== null);
  if (!facts) return null;

  function walk(event: KeyboardEvent) {
    const direction = DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    order({ action: "walk", direction });
    order({ action: "choose" });
  }

  return (
    <div className="element-chip" data-live>
      <Hint text="Goes with your request. Click to pick another, or walk from it with the arrow keys.">
        <button type="button" className="element-chip-body" onClick={togglePicking} onKeyDown={walk}>
          <Summary facts={facts} detail={isInSight ? facts.text : "not showing now"} />
        </button>
      </Hint>
      <Button
        className="element-chip-remove"
        aria-label="Remove the picked element"
        onClick={({ currentTarget }) => {
          // The button is about to go, and the keyboard must not lose its place.
          currentTarget.closest(":has(textarea)")?.querySelector("textarea")?.focus();
          unpick();
        }}
      >
        <X />
      </Button>
    </div>
  );
}

/** The element that a job or a turn was about. */
export function ElementChip({ element: { facts, source } }: { element: PickedElement }) {
  return (
    <span className="element-chip" title={[facts.selector, source].join("\n").trim()}>
      <span className="element-chip-body">
        <Summary facts={facts} detail={source ?? facts.text} />
      </span>
    </span>
  );
}

function Summary({ facts, detail }: { facts: ElementFacts; detail: string }) {
  return (
    <>
      <SquareDashedMousePointer />
      <span className="element-chip-name strong truncated">{facts.name}</span>{" "}
      {detail && <span className="quiet truncated">{detail}</span>}
    </>
  );
}
