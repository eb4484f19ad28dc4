// What an agent is told of an element. Nothing that a person typed into the page is part of it.

import type { SeenElement } from "../../src/backend/types";
import { selectorOf } from "../selectors";
import { makersOf } from "./makers";

const MOST_ELEMENTS = 30;
const MOST_CHILDREN = 8;
const LONGEST_TEXT = 120;
const LONGEST_ATTRIBUTE = 300;
const SHORT = 40;

const UNREAD = "script, style, textarea";
/** Frameworks mirror what is typed into these. */
const TYPED = /^(value|data-value|aria-value(text|now))$/;
const BUTTON = "input:is([type=submit], [type=button], [type=reset])";

const KEY_STYLES =
  `display position width height margin padding gap flex-direction align-items justify-content
  grid-template-columns color background-color background-image font-family font-size font-weight line-height
  letter-spacing text-align text-transform border border-radius box-shadow opacity transform filter`.split(
    /\s+/,
  );
const UNREMARKABLE = /^(|none|normal|auto|static|start|row|1|0px( none .*)?|rgba\(0, 0, 0, 0\))$/;

export function describe(element: Element): SeenElement {
  const computed = getComputedStyle(element);
  const styles = [...KEY_STYLES, ...(element instanceof SVGElement ? ["fill", "stroke"] : [])]
    .filter((property) => !UNREMARKABLE.test(computed.getPropertyValue(property)))
    .map((property) => `${property}: ${clip(computed.getPropertyValue(property), LONGEST_ATTRIBUTE)}`);
  const { origins, components } = makersOf(element);
  const [name, text, markup] = [nameOf(element), textOf(element), excerptOf(element).outerHTML];
  return { facts: { name, text, selector: selectorOf(element), markup, styles, components }, origins };
}

/** Such as `a.button`. */
export function nameOf(element: Element): string {
  const [id, firstClass] = [element.getAttribute("id"), element.classList[0]];
  return clip(element.localName + (id ? `#${id}` : firstClass ? `.${firstClass}` : ""), SHORT);
}

export function textOf(element: Element): string {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  let text = "";
  while (text.length <= SHORT && walker.nextNode()) {
    const { parentElement, nodeValue } = walker.currentNode;
    if (parentElement && isReadable(parentElement)) text = `${text} ${nodeValue}`.replace(/\s+/g, " ").trim();
  }
  return clip(text, SHORT);
}

/** A short copy, made in a document where nothing loads or runs. */
function excerptOf(original: Element): Element {
  const inert = document.implementation.createHTMLDocument();
  let room = MOST_ELEMENTS;

  function copyOf(element: Element): Element {
    room -= 1;
    const copy = inert.importNode(element, false);
    for (const attribute of Array.from(copy.attributes)) {
      const isTyped = TYPED.test(attribute.name) && !element.matches(BUTTON);
      if (isTyped || attribute.name.startsWith("data-astro-")) copy.removeAttributeNode(attribute);
      else attribute.value = clip(attribute.value, LONGEST_ATTRIBUTE);
    }
    for (const child of isReadable(element) ? element.childNodes : []) {
      if (child instanceof Text) copy.append(clip(child.data.replace(/\s+/g, " "), LONGEST_TEXT));
      if (!(child instanceof Element)) continue;
      const isFull = room <= 0 || copy.children.length >= MOST_CHILDREN;
      copy.append(isFull ? "…" : copyOf(child));
      if (isFull) break;
    }
    return copy;
  }

  return copyOf(original);
}

function isReadable(element: Element): boolean {
  return !element.matches(UNREAD) && !(element instanceof HTMLElement && element.isContentEditable);
}

/** Half of an emoji is not text to the engine, so none is left. */
function clip(text: string, longest: number): string {
  return (text.length > longest ? `${text.slice(0, longest)}…` : text).replace(/\p{Surrogate}/gu, "");
}
