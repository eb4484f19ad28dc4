import type { Move } from "./protocol";

export function currentAddress(): string {
  return location.pathname + location.search + location.hash;
}

/** How this document came to be loaded. */
export function arrivalMove(): Move {
  const [timing] = performance.getEntriesByType("navigation") as PerformanceNavigationTiming[];
  if (timing?.type === "reload") return "reload";
  return timing?.type === "back_forward" ? "traverse" : "push";
}

/** Tells of each change of address that keeps the document, as single-page apps and links to an anchor make. */
export function watchMoves(onMove: (move: Move) => void) {
  for (const move of ["push", "replace"] as const) {
    History.prototype[`${move}State`] = new Proxy(History.prototype[`${move}State`], {
      apply(change, history, given) {
        Reflect.apply(change, history, given);
        onMove(move);
      },
    });
  }

  // Following a link to an anchor and going back raise the same event.
  let clicked: string | undefined;
  const note = (event: Event) => {
    clicked = event.composedPath().find((target) => target instanceof HTMLAnchorElement)?.href;
    setTimeout(() => (clicked = undefined), 100);
  };
  addEventListener("click", note, true);
  addEventListener("popstate", () => onMove(clicked === location.href ? "push" : "traverse"), true);
}

/** Tells that the document is about to go, whoever asked for that, and whether the person ever touched it. */
export function watchLeaving(onLeave: (wasUsed: boolean) => void) {
  let wasUsed = false;
  for (const type of ["pointerdown", "keydown"]) addEventListener(type, () => (wasUsed = true), true);
  addEventListener("beforeunload", () => onLeave(wasUsed), true);
}
