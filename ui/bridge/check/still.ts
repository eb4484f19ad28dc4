// Brings a page to the state in which a person who had scrolled through it would leave it.

import { allRoots } from "./survey";

const RESTLESS =
  'video, iframe, embed, marquee, progress:indeterminate, img[src*=".gif" i], img[src^="data:image/gif"]';

/** What ends is ended, and what never does is held at one moment. */
export function stillAnimations() {
  const roots = allRoots();
  for (const animation of roots.flatMap((root) => root.getAnimations())) {
    try {
      if (animation.playState === "running") animation.finish();
    } catch {
      animation.pause();
      animation.currentTime = 370;
    }
  }
  for (const element of roots.flatMap((root) => [...root.querySelectorAll("img, svg")])) {
    if (element instanceof HTMLImageElement && element.loading === "lazy") element.loading = "eager";
    if (element instanceof SVGSVGElement && !element.animationsPaused()) {
      element.pauseAnimations();
      element.setCurrentTime(0.37);
    }
  }
}

/** Tells the page that whatever it watches has come into view, so that what appears on scrolling is there. */
export function revealEverything() {
  window.IntersectionObserver = class extends IntersectionObserver {
    #tell: IntersectionObserverCallback;

    constructor(tell: IntersectionObserverCallback, options?: IntersectionObserverInit) {
      super(tell, options);
      this.#tell = tell;
    }

    override observe(target: Element) {
      // The browser's own method refuses what is no element.
      super.unobserve(target);
      requestAnimationFrame((time) => {
        const box = target.getBoundingClientRect();
        const boxes = { boundingClientRect: box, intersectionRect: box, rootBounds: box };
        this.#tell([{ target, time, isIntersecting: true, intersectionRatio: 1, ...boxes }], this);
      });
    }
  };
}

/** Where the page shows things that cannot be held still. */
export function restlessBoxes() {
  return Array.from(document.querySelectorAll(RESTLESS), (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    const [x, y] = [window.scrollX, window.scrollY];
    return [left + x, top + y, right + x, bottom + y].map((edge) => Math.max(0, Math.round(edge)));
  });
}

/** Whether WebKit leaves room for a styled scroll bar depends on how often it happened to lay the page out. */
export function hideScrollBars() {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync("::-webkit-scrollbar { display: none !important }");
  document.adoptedStyleSheets = [sheet];
}
