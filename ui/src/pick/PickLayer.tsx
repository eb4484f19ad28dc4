import { type CSSProperties, type KeyboardEvent, type MouseEvent, useEffect, useRef } from "react";
import type { Outline } from "../../bridge/protocol";
import { DIRECTIONS, order, stopPicking, useOutlines, usePick } from "./store";
import "./PickLayer.css";

/** Lies exactly over the frame. The outlines are drawn here, and while picking no press gets past it. */
export function PickLayer() {
  const isPicking = usePick((state) => state.isPicking);
  const hasElement = usePick((state) => state.element !== null);
  const { aimed, picked } = useOutlines();
  return (
    <div className="pick-layer">
      {hasElement && picked && <div className="pick-outline" data-picked style={placeOf(picked)} />}
      {isPicking && aimed && <Aim outline={aimed} />}
      <Shield isUp={isPicking} />
    </div>
  );
}

function Aim({ outline }: { outline: Outline }) {
  return (
    <div className="pick-aim" style={placeOf(outline)}>
      <div className="pick-outline" />
      <div className="pick-label" role="status" data-end={outline.from.x > 0.7 || undefined}>
        <span className="strong truncated">{outline.name}</span>
        <span className="figures">{outline.size}</span>
      </div>
    </div>
  );
}

function Shield({ isUp }: { isUp: boolean }) {
  const shield = useRef<HTMLButtonElement>(null);
  const lastPlace = useRef("");

  useEffect(() => {
    if (!isUp) return;
    const before = document.activeElement;
    takeKeyboard(shield.current);
    // This comes before the popover's own listener, which would close it too.
    const leave = (event: globalThis.KeyboardEvent) => {
      if (event.key !== "Escape") return;
      event.stopPropagation();
      stopPicking();
    };
    window.addEventListener("keydown", leave, true);
    return () => {
      window.removeEventListener("keydown", leave, true);
      if (document.activeElement === shield.current && before instanceof HTMLElement) before.focus();
    };
  }, [isUp]);

  function aim({ clientX, clientY, currentTarget }: MouseEvent) {
    const { left, top, width, height } = currentTarget.getBoundingClientRect();
    if (isUp) order({ action: "aim", at: { x: (clientX - left) / width, y: (clientY - top) / height } });
  }

  /** WebKit repeats the last move after each layout, which would take the outline back from the keyboard. */
  function move(event: MouseEvent) {
    const place = `${event.clientX} ${event.clientY}`;
    if (!isUp || place === lastPlace.current) return;
    lastPlace.current = place;
    aim(event);
    // The page may have taken the keyboard since picking began.
    takeKeyboard(shield.current);
  }

  function walk(event: KeyboardEvent) {
    const direction = DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    order({ action: "walk", direction });
  }

  return (
    <button
      ref={shield}
      type="button"
      className="pick-shield"
      aria-label="Pick the outlined element"
      data-up={isUp || undefined}
      onPointerMove={move}
      onPointerLeave={() => order({ action: "aim", at: null })}
      onWheel={({ deltaX, deltaY }) => order({ action: "scroll", left: deltaX, top: deltaY })}
      onKeyDown={walk}
      onClick={(event) => {
        if (!isUp) return;
        // A touch has not aimed yet, and a key has no place to aim at.
        if (event.detail > 0 && !useOutlines.getState().aimed) aim(event);
        order({ action: "choose" });
      }}
    />
  );
}

/** To WebKit, an element keeps the focus that a script has moved into a frame, so the window must ask too. */
function takeKeyboard(element: HTMLElement | null) {
  window.focus();
  element?.focus();
}

function placeOf({ from, to }: Outline) {
  const percent = (share: number) => `${share * 100}%`;
  return {
    "--left": percent(from.x),
    "--top": percent(from.y),
    "--right": percent(1 - to.x),
    "--bottom": percent(1 - to.y),
  } as CSSProperties;
}
