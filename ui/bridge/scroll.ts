import type { ScrollOffset } from "./protocol";

/** How long after `load` images, fonts and scripts may still move the layout. */
const SETTLING_MS = 1500;
const SIGNS_OF_A_PERSON = ["wheel", "pointerdown", "keydown", "touchstart"];

/** Returns a function that tells how far the page, and each pane in it, is scrolled. */
export function watchScroll(): () => ScrollOffset[] {
  const panes = new Set<Element>();
  addEventListener("scroll", ({ target }) => target instanceof Element && panes.add(target), true);
  return () => [
    { selector: "", left: window.scrollX, top: window.scrollY },
    ...Array.from(panes)
      .filter((pane) => pane.isConnected)
      .map((pane) => ({ selector: selectorOf(pane), left: pane.scrollLeft, top: pane.scrollTop })),
  ];
}

/** Holds the offsets while the page grows into its layout, and lets go as soon as the person takes over. */
export function restoreScroll(offsets: ScrollOffset[]) {
  const holding = new AbortController();
  const letGo = () => holding.abort();
  const { signal } = holding;
  for (const type of SIGNS_OF_A_PERSON)
    addEventListener(type, letGo, { capture: true, passive: true, signal });

  let deadline = Number.POSITIVE_INFINITY;
  const hold = () => {
    if (signal.aborted) return;
    if (document.readyState === "complete") deadline = Math.min(deadline, performance.now() + SETTLING_MS);
    // Every offset is tried before any is judged.
    const wasReached = offsets.map(scrollTo).every(Boolean);
    // A page that is still too short gets more time, since its content may be on its way.
    if (performance.now() < deadline + (wasReached ? 0 : 3 * SETTLING_MS)) requestAnimationFrame(hold);
    else letGo();
  };
  hold();
}

function scrollTo({ selector, left, top }: ScrollOffset): boolean {
  const pane = selector ? document.querySelector(selector) : document.scrollingElement;
  // "instant" overrules the page's `scroll-behavior: smooth`.
  pane?.scrollTo({ left, top, behavior: "instant" });
  return pane !== null && Math.abs(pane.scrollTop - top) < 1;
}

function selectorOf(element: Element): string {
  const parent = element.parentElement;
  if (element.id) return `#${CSS.escape(element.id)}`;
  if (!parent) return ":root";
  // Counting by type is not upset by a new `<style>` or `<script>` beside the element.
  const kin = Array.from(parent.children).filter((child) => child.localName === element.localName);
  return `${selectorOf(parent)} > ${CSS.escape(element.localName)}:nth-of-type(${kin.indexOf(element) + 1})`;
}
