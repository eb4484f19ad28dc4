import type { Virtualizer } from "@tanstack/react-virtual";
import { type RefObject, useCallback, useLayoutEffect, useRef, useState } from "react";

/** In pixels. Scroll positions are rounded, so the end is seldom met exactly. */
const SLACK = 4;
const INPUTS = ["wheel", "pointerdown", "keydown"];

/** Keeps a scroller at its end as its list grows, unless the person has scrolled up. */
export function useStickyEnd(
  scroller: RefObject<HTMLElement | null>,
  list: Virtualizer<HTMLElement, Element>,
) {
  const [isStuck, setStuck] = useState(true);
  const contentHeight = list.getTotalSize();
  // At the end there is no place to hold, and a correction upwards would pass for the person's scrolling.
  list.shouldAdjustScrollPositionOnItemSizeChange = isStuck ? () => false : undefined;
  /** Where the scroller was last put, and whether the person has touched it since it stuck. */
  const grip = useRef({ top: 0, isTouched: false });

  // biome-ignore lint/correctness/useExhaustiveDependencies: A new height moves the end.
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const end = () => element.scrollHeight - element.clientHeight;

    // New content may come before the event of a scroll, so the position itself is asked. It also slips a
    // little by itself while rows are measured; only a leap, as from Find, counts without a touch.
    const hold = () => {
      const { top, isTouched } = grip.current;
      const distance = Math.min(top, end()) - element.scrollTop;
      if (distance >= (isTouched ? 1 : element.clientHeight)) return setStuck(false);
      element.scrollTop = end();
      grip.current.top = element.scrollTop;
    };
    const resize = () => (isStuck ? hold() : setStuck(end() === 0));
    const scroll = () => (isStuck ? hold() : setStuck(element.scrollTop > end() - SLACK));
    const touch = () => (grip.current.isTouched = isStuck);

    if (!isStuck) grip.current = { top: 0, isTouched: false };
    resize();
    const [resizes, listening] = [new ResizeObserver(resize), new AbortController()];
    const options = { passive: true, signal: listening.signal };
    resizes.observe(element);
    element.addEventListener("scroll", scroll, options);
    for (const input of INPUTS) element.addEventListener(input, touch, options);
    return () => {
      resizes.disconnect();
      listening.abort();
    };
  }, [scroller, isStuck, contentHeight]);

  return {
    isStuck,
    stick: useCallback(() => setStuck(true), []),
    holdStill: useCallback(() => setStuck(false), []),
  };
}
