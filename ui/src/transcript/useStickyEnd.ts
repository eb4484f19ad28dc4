import { type RefObject, useLayoutEffect, useState } from "react";
import { flushSync } from "react-dom";

/** In pixels. Scroll positions are rounded, so the end is seldom met exactly. */
const SLACK = 4;

/** Keeps a scroller at its end as `contentHeight` changes, until the person scrolls up, and again once they are back. */
export function useStickyEnd(scroller: RefObject<HTMLElement | null>, contentHeight: number) {
  const [isStuck, setStuck] = useState(true);

  // biome-ignore lint/correctness/useExhaustiveDependencies: A new height moves the end.
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const isAtEnd = () => element.scrollHeight - element.scrollTop - element.clientHeight < SLACK;
    let lastTop = element.scrollTop;
    const stick = () => {
      if (isStuck) element.scrollTop = element.scrollHeight;
      else if (element.scrollHeight <= element.clientHeight) setStuck(true);
      lastTop = element.scrollTop;
    };
    const follow = () => {
      if (isAtEnd()) setStuck(true);
      else if (element.scrollTop < lastTop) flushSync(() => setStuck(false));
      lastTop = element.scrollTop;
    };
    // While steps pour in, the next one would take a scroll back before its event is heard.
    const turnWheel = ({ deltaY }: WheelEvent) => deltaY < 0 && element.scrollTop > 0 && setStuck(false);
    const resizes = new ResizeObserver(stick);
    stick();
    resizes.observe(element);
    // It listens before the list does, which may measure new rows and so move the end.
    element.addEventListener("scroll", follow, { capture: true });
    element.addEventListener("wheel", turnWheel, { passive: true });
    return () => {
      element.removeEventListener("wheel", turnWheel);
      resizes.disconnect();
      element.removeEventListener("scroll", follow, { capture: true });
    };
  }, [scroller, isStuck, contentHeight]);

  return { isStuck, setStuck };
}
