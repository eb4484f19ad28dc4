import type { ScrollOffset } from "./protocol";
import { elementOf, selectorOf } from "./selectors";

/** How long after `load` images, fonts and scripts may still move the layout. */
const SETTLING_MS = 5000;
const SIGNS_OF_A_PERSON = ["wheel", "pointerdown", "keydown", "touchstart"];

/** Where `scrollTo` left each pane, to tell its doing from anybody else's. */
const placed = new WeakMap<Element, string>();

/** Reads, reports and restores how far the page, and each pane in it, is scrolled. */
export function scrollKeeper(onScroll: (offsets: ScrollOffset[], isOwn: boolean) => void) {
  const panes = new Set<Element>();
  /** The offsets that the page is still too short for. A second reload aims for them too. */
  let unreached: ScrollOffset[] | undefined;
  let hasScrolled = false;
  let holding = new AbortController();
  /** The page is still loading, and whatever moves it will be overruled. */
  let isPinned = false;
  const letGo = () => {
    unreached = undefined;
    isPinned = false;
    holding.abort();
  };
  const note = ({ target }: Event) => {
    hasScrolled = true;
    if (target instanceof Element) panes.add(target);
    const pane = target instanceof Element ? target : document.scrollingElement;
    const isOwn = pane !== null && !isPinned && placed.get(pane) !== positionOf(pane);
    if (isOwn) placed.delete(pane);
    onScroll(isOwn ? present() : read(), isOwn);
  };
  addEventListener("scroll", note, true);

  /** Empty for a page that has never moved, which may have yet to hear where it is meant to be. */
  function read(): ScrollOffset[] {
    if (unreached) return unreached;
    if (!hasScrolled && window.scrollX === 0 && window.scrollY === 0) return [];
    return present();
  }

  function present(): ScrollOffset[] {
    const scrolled = Array.from(panes).filter((pane) => pane.isConnected);
    return [
      { selector: "", left: window.scrollX, top: window.scrollY },
      ...scrolled.map((pane) => ({ selector: selectorOf(pane), left: pane.scrollLeft, top: pane.scrollTop })),
    ];
  }

  /** Follows the page as it grows into its layout, and lets go as soon as the person takes over. */
  function restore(offsets: ScrollOffset[]) {
    letGo();
    holding = new AbortController();
    const { signal } = holding;
    for (const type of SIGNS_OF_A_PERSON)
      addEventListener(type, letGo, { capture: true, passive: true, signal });

    let loadedAt: number | undefined;
    let lastLayout = "";
    const hold = () => {
      if (signal.aborted) return;
      const layout = offsets.map((offset) => paneOf(offset)?.scrollHeight).join();
      // Once the page has loaded, scrolling that no change of layout explains is someone's intent.
      if (loadedAt === undefined || layout !== lastLayout)
        unreached = offsets.map(scrollTo).includes(false) ? offsets : undefined;
      lastLayout = layout;
      if (document.readyState === "complete") loadedAt ??= performance.now();
      isPinned = loadedAt === undefined;
      if (loadedAt !== undefined && performance.now() > loadedAt + SETTLING_MS) letGo();
      else requestAnimationFrame(hold);
    };
    hold();
  }

  return { read, restore };
}

/** Tells whether the offset was reached. */
function scrollTo(offset: ScrollOffset): boolean {
  const pane = paneOf(offset);
  // "instant" overrules the page's `scroll-behavior: smooth`.
  pane?.scrollTo({ left: offset.left, top: offset.top, behavior: "instant" });
  if (pane) placed.set(pane, positionOf(pane));
  return pane !== null && Math.abs(pane.scrollTop - offset.top) < 1;
}

function positionOf(pane: Element): string {
  return `${pane.scrollLeft} ${pane.scrollTop}`;
}

function paneOf({ selector }: ScrollOffset): Element | null {
  return selector ? elementOf(selector) : document.scrollingElement;
}
