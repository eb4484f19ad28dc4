import { type RefObject, useLayoutEffect, useRef, useState } from "react";

/** In pixels. Scroll positions are rounded, so they are seldom met exactly. */
const SLACK = 4;

/** Keeps a scroller at its end as `contentHeight` changes, unless the person has scrolled up. */
export function useStickyEnd(scroller: RefObject<HTMLElement | null>, contentHeight: number) {
  const [isStuck, setStuck] = useState(true);
  /** Where the scroller was last put. Anything higher is the person's doing. */
  const placed = useRef(0);

  // biome-ignore lint/correctness/useExhaustiveDependencies: A new height moves the end.
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const end = () => element.scrollHeight - element.clientHeight;
    // New content may come before the event of a scroll, so the position itself is asked.
    const hasLeft = () => element.scrollTop < Math.min(placed.current, end()) - SLACK;

    const settle = () => {
      if (!isStuck) return end() === 0 && setStuck(true);
      if (hasLeft()) return setStuck(false);
      element.scrollTop = end();
      placed.current = element.scrollTop;
    };
    const follow = () => setStuck(isStuck ? !hasLeft() : element.scrollTop > end() - SLACK);

    if (!isStuck) placed.current = 0;
    settle();
    const resizes = new ResizeObserver(settle);
    resizes.observe(element);
    element.addEventListener("scroll", follow);
    return () => {
      resizes.disconnect();
      element.removeEventListener("scroll", follow);
    };
  }, [scroller, isStuck, contentHeight]);

  return { isStuck, setStuck };
}
