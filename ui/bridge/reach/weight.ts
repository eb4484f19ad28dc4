// How much of the picture one declaration makes on one element, roughly in square pixels.

import { remembered } from "../declarations";
import type { Target } from "./rules";

const MOST_TEXTS = 1500;
/** What is scrolled out of view counts for this much of what is in it. */
const OUT_OF_VIEW = 0.03;

const UNSEEN =
  /^(transition|animation|z-index|cursor|scroll|will-change|outline|caret|-webkit-tap|text-decoration-color|text-underline)/;
const OF_TEXT = /^(color|font|line-height|letter-spacing|word-spacing|text-shadow|text-transform)/;

export function scales() {
  const boxes = new Map<Element, { area: number; edge: number }>();
  const texts = elementsWithText().map((element) => ({ element, style: getComputedStyle(element) }));
  const probe = document.createElement("p").style;
  const rem = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);

  /** `value` has its variables filled in. Where a later rule overrides it, it weighs nothing. */
  function weigh({ element, pseudo }: Target, property: string, value: string): number {
    if (!isShown({ element, pseudo }, property, value)) return 0;
    const style = getComputedStyle(element, pseudo);
    const { area, edge } = boxOf(element);
    if (pseudo) return edge;
    if (OF_TEXT.test(property))
      return textArea(element, style, property === "font" ? "font-family" : property);
    if (property.endsWith("radius")) return hasOutline(element, style) ? 4 * edge : 0;
    if (/^border(?!.*(width|spacing))/.test(property)) return hasBorder(style) ? edge : 0;
    return /^(background|fill|opacity|filter)/.test(property) ? area : 4 * edge;
  }

  function isShown({ element, pseudo }: Target, property: string, value: string): boolean {
    const style = getComputedStyle(element, pseudo);
    const isMissing = /before|after/.test(pseudo ?? "") && style.content === "none";
    if (isMissing || UNSEEN.test(property) || style.visibility === "hidden") return false;
    return !isOverridden(style, property, value);
  }

  /** Only colours, font lists and plain lengths are spelled alike before and after they are computed. */
  function isOverridden(style: CSSStyleDeclaration, property: string, value: string): boolean {
    probe.cssText = "";
    probe.setProperty(property, value);
    const longhand = { background: "background-color", border: "border-top-color" }[property] ?? property;
    const [wanted, actual] = [probe.getPropertyValue(longhand), style.getPropertyValue(longhand)];
    if (/^rgb\([\d, ]+\)$/.test(wanted) || longhand === "font-family") return wanted !== actual;
    if (!/^[\d.]+(px|rem)?$/.test(wanted) || !/^(font-size|font-weight|margin-|padding-)/.test(longhand))
      return false;
    const size = Number.parseFloat(wanted) * (wanted.endsWith("rem") ? rem : 1);
    return Math.abs(size - Number.parseFloat(actual)) > 0.1;
  }

  /** The text that inherits the element's value. */
  function textArea(element: Element, style: CSSStyleDeclaration, property: string): number {
    const value = style.getPropertyValue(property);
    // A line height that is a plain number computes to another length at each font size.
    const inherits = (text: CSSStyleDeclaration) =>
      property === "line-height" || text.getPropertyValue(property) === value;
    const inside = texts.filter((text) => element.contains(text.element) && inherits(text.style));
    const area = inside.reduce((sum, text) => sum + boxOf(text.element).area, 0);
    // An icon has no text, but takes its colour and its size.
    return (
      area ||
      (element.childElementCount === 0 || element.querySelector(":scope > svg") ? boxOf(element).edge : 0)
    );
  }

  function boxOf(element: Element) {
    return remembered(boxes, element, () => {
      const { left, right, top, bottom, width, height } = element.getBoundingClientRect();
      const seenWidth = Math.max(0, Math.min(right, innerWidth) - Math.max(left, 0));
      const seenHeight = Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0));
      const isSeen = seenWidth * seenHeight > 0;
      if (isSeen) return { area: seenWidth * seenHeight, edge: 2 * (seenWidth + seenHeight) };
      return { area: width * height * OUT_OF_VIEW, edge: 2 * (width + height) * OUT_OF_VIEW };
    });
  }

  return { weigh, isShown, isLaidOut: (element: Element) => boxOf(element).edge > 0 };
}

function hasBorder(style: CSSStyleDeclaration): boolean {
  return /[1-9]/.test(style.borderWidth);
}

/** Whether anything is drawn that a corner could round. */
function hasOutline(element: Element, style: CSSStyleDeclaration): boolean {
  const isFilled = style.backgroundColor !== "rgba(0, 0, 0, 0)" || style.backgroundImage !== "none";
  const clips = style.overflow !== "visible" || element.matches("img, video, canvas, iframe");
  return isFilled || clips || hasBorder(style) || style.boxShadow !== "none";
}

export function elementsWithText(): Element[] {
  const found = new Set<Element>();
  const walker = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
  while (found.size < MOST_TEXTS && walker.nextNode()) {
    const { parentElement, nodeValue } = walker.currentNode;
    if (parentElement && /\S/.test(nodeValue ?? "")) found.add(parentElement);
  }
  return [...found];
}
