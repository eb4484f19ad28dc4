// The page's side of picking. The window takes the pointer and draws the outlines, so the page is only read.

import type { ElementFacts } from "../../src/backend/types";
import type { FromPage, Outline, PickOrder, Point, TokenQuery } from "../protocol";
import { propertiesAffecting } from "../reach/affecting";
import { elementOf } from "../selectors";
import { describe, nameOf, textOf } from "./describe";
import { keepAstroMarks } from "./makers";
import { elementAt, hasBox, neighbour, scrollAround } from "./tree";

/** How often the picked element is described again, or looked for once it is gone. */
const REVIEW_MS = 250;

export function picker(send: (message: FromPage) => void) {
  /** Where the pointer rests, until the keyboard takes over. */
  let pointer: Point | null = null;
  let aimed: Element | null = null;
  let picked: Element | null = null;
  /** What the picked element was last known as. It outlives the element. */
  let known: ElementFacts | null = null;
  let tokens: TokenQuery[] = [];
  let affecting = { grounds: [] as unknown[], properties: [] as string[] };
  let [nextFrame, reviewedAt] = [0, 0];
  const lastSent = new Map<string, string>();
  keepAstroMarks();

  function obey(order: PickOrder) {
    switch (order.action) {
      case "aim":
        pointer = order.at;
        aimed = pointer && elementAt(pointer);
        break;
      case "scroll":
        scrollAround(aimed ?? document.documentElement, order.left, order.top);
        break;
      case "walk": {
        const from = aimed ?? picked;
        pointer = null;
        aimed = from?.isConnected ? neighbour(from, order.direction) : document.body;
        if (aimed && !isInView(aimed)) aimed.scrollIntoView({ block: "nearest", behavior: "instant" });
        break;
      }
      case "choose":
        picked = aimed ?? picked;
        pointer = aimed = null;
        review(true);
        break;
      case "keep":
        [picked, known, reviewedAt] = [null, order.element, 0];
        lastSent.clear();
    }
    follow();
  }

  /** Anything may move an element, and only looking at each frame sees it all. */
  function follow() {
    cancelAnimationFrame(nextFrame);
    if (pointer) aimed = elementAt(pointer);
    if (known && performance.now() > reviewedAt + REVIEW_MS) review(false);
    sendIfNew({ type: "outlined", aimed: outlineOf(aimed), picked: outlineOf(picked) });
    if (aimed || known) nextFrame = requestAnimationFrame(follow);
  }

  function review(isChoice: boolean) {
    reviewedAt = performance.now();
    if (!picked?.isConnected) picked = known && document.readyState !== "loading" ? findAgain(known) : null;
    if (!picked) return;
    const element = describe(picked);
    known = element.facts;
    // A turned knob is not among these, so no row moves from under the hand.
    const grounds = [picked, picked.getAttribute("class"), tokens, innerWidth, ...document.styleSheets];
    if (grounds.length !== affecting.grounds.length || grounds.some((it, at) => it !== affecting.grounds[at]))
      affecting = { grounds, properties: propertiesAffecting(picked, tokens) };
    if (isChoice) lastSent.clear();
    sendIfNew({ type: "picked", element, properties: affecting.properties, isChoice });
  }

  function sendIfNew(message: FromPage) {
    const json = JSON.stringify(message);
    if (json !== lastSent.get(message.type)) send(message);
    lastSent.set(message.type, json);
  }

  return { obey, setTokens: (asked: TokenQuery[]) => (tokens = asked) };
}

/** An edit may have changed its words or its place. Where the two disagree, the words are the better sign. */
function findAgain({ selector, name, text }: ElementFacts): Element | null {
  const inPlace = elementOf(selector);
  if (!text || (inPlace && textOf(inPlace) === text)) return inPlace;
  const namesakes = Array.from(document.querySelectorAll("body *")).filter((it) => nameOf(it) === name);
  const [twin, another] = namesakes.filter((it) => textOf(it) === text);
  return twin && !another ? twin : inPlace;
}

function outlineOf(element: Element | null): Outline | null {
  if (!element || !hasBox(element)) return null;
  const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
  return {
    name: nameOf(element),
    size: `${Math.round(width)} × ${Math.round(height)}`,
    from: { x: left / innerWidth, y: top / innerHeight },
    to: { x: right / innerWidth, y: bottom / innerHeight },
  };
}

function isInView(element: Element): boolean {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}
