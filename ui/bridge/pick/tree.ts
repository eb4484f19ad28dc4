// Finding the way among a page's elements, into open shadow roots too.

import type { Direction, Point } from "../protocol";

/** A drawing up to this size is an icon, whose strokes nobody means to pick. */
const ICON_SIZE = 64;

export function elementAt({ x, y }: Point): Element | null {
  const [left, top] = [x * innerWidth, y * innerHeight];
  // The browser's hit test passes over what takes no pointer, as disabled buttons often do. Where such an element
  // is out of the flow, it is a veil over something else.
  const isPassedOver = (child: Element) => {
    const { pointerEvents, position, visibility } = getComputedStyle(child);
    if (pointerEvents !== "none" || visibility !== "visible" || /absolute|fixed/.test(position)) return false;
    const box = child.getBoundingClientRect();
    return left >= box.left && left < box.right && top >= box.top && top < box.bottom;
  };
  const deepest = (element: Element): Element => {
    const inner = element.shadowRoot?.elementFromPoint(left, top);
    const next =
      inner?.getRootNode() === element.shadowRoot ? inner : shownChildren(element).findLast(isPassedOver);
    return next ? deepest(next) : element;
  };
  const hit = document.elementFromPoint(left, top);
  const element = hit && deepest(hit);
  const drawing = element?.closest("svg");
  const size = drawing?.getBoundingClientRect();
  return drawing && size && Math.max(size.width, size.height) <= ICON_SIZE ? drawing : element;
}

/** The element itself where there is nothing in that direction. */
export function neighbour(element: Element, direction: Direction): Element {
  const [, ...above] = lineage(element);
  const parent = above.find(hasBox);
  if (direction === "parent") return parent ?? element;
  if (direction === "child") return shownChildren(element)[0] ?? element;
  const kin = parent ? shownChildren(parent) : [];
  return kin[kin.indexOf(element) + (direction === "next" ? 1 : -1)] ?? element;
}

/** Scrolls what a wheel over this element would. */
export function scrollAround(element: Element, left: number, top: number) {
  const scroll = (pane: Element | null) => {
    const before = [pane?.scrollLeft, pane?.scrollTop].join();
    pane?.scrollBy({ left, top, behavior: "instant" });
    return before !== [pane?.scrollLeft, pane?.scrollTop].join();
  };
  const panes = lineage(element).filter((pane) => /auto|scroll/.test(getComputedStyle(pane).overflow));
  if (!panes.some(scroll)) scroll(document.scrollingElement);
}

/** The element and all that it inherits from, nearest first. */
export function lineage(element: Element): Element[] {
  const parent = parentOf(element);
  return parent ? [element, ...lineage(parent)] : [element];
}

export function parentOf({ assignedSlot, parentElement, parentNode }: Element): Element | null {
  return assignedSlot ?? parentElement ?? (parentNode instanceof ShadowRoot ? parentNode.host : null);
}

/** Wrappers without a box, such as slots, give way to what is in them. */
export function shownChildren(element: Element): Element[] {
  const children =
    element instanceof HTMLSlotElement && element.assignedElements().length > 0
      ? element.assignedElements()
      : Array.from((element.shadowRoot ?? element).children);
  return children.flatMap((child) => {
    if (hasBox(child)) return [child];
    return getComputedStyle(child).display === "contents" ? shownChildren(child) : [];
  });
}

export function hasBox(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width + height > 0;
}
