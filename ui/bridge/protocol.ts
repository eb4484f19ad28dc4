// What the window and the bridge say to each other. The bridge posts GREETING to its parent, the window
// answers with GREETING and a message port, and everything else travels through that port.

import type { CssBinding, ElementFacts, KnobValue, SeenElement } from "../src/backend/types";
import { SHORTCUTS, type Shortcut } from "./keys";

export const GREETING = "fettle:hello";
/**
 * The person pressed a key or a button in the page. This alone is posted beside the port, because it must arrive
 * before whatever the page posts in answer to the press, and two channels keep no order between them.
 */
export const TOUCH = "fettle:touch";

/** The most JSON that a page may declare. It is far above any real page, and keeps the window responsive. */
const DECLARATIONS_LIMIT = 2_000_000;
/** The same for what a page says of an element. The engine keeps far less of it. */
const ELEMENT_LIMIT = 500_000;
export const MOST_PAINTS = 500;
export const MOST_ERRORS = 50;
export const LONGEST_ERROR = 2000;

const MOVES = ["push", "replace", "reload", "traverse"] as const;
/** What a change of address did to the history. */
export type Move = (typeof MOVES)[number];

/** `place` is a file and a line, or empty. */
export type PageError = { message: string; place: string; times: number };

export type Setting = { name: string; value: KnobValue; css: CssBinding | null; isSavedToken?: boolean };

export type TokenQuery = { name: string; css: CssBinding; isUsed: boolean; shorthands: [string, string][] };
/** How much of the page a token's declaration affects, and whether it is the one that the page goes by. */
export type Reach = { name: string; weight: number; isInEffect: boolean };

/** How far one element is scrolled. The empty selector stands for the page itself. */
export type ScrollOffset = { selector: string; left: number; top: number };

/** A place in the frame, from 0 to 1 each way, so that it holds at any size and scale. */
export type Point = { x: number; y: number };
export type Outline = { name: string; size: string; from: Point; to: Point };
export type Direction = "parent" | "child" | "previous" | "next";

export type PickOrder =
  | { action: "aim"; at: Point | null }
  | { action: "walk"; direction: Direction }
  | { action: "scroll"; left: number; top: number }
  /** Picks the element that is aimed at. */
  | { action: "choose" }
  /** Has the page find an element that was picked before, or forget it. */
  | { action: "keep"; element: ElementFacts | null };

export type PickNews =
  | { type: "outlined"; aimed: Outline | null; picked: Outline | null }
  /** The answer to `choose`, or else a change in the picked element. */
  | { type: "picked"; element: SeenElement; properties: string[]; isChoice: boolean };

export type ToPage =
  | { type: "pick"; order: PickOrder }
  | { type: "set"; settings: Setting[] }
  /** For the state of an EDITMODE page that has all of `keys`. */
  | { type: "edit"; keys: string[]; edits: Record<string, unknown> }
  /** Every prop of a Design Component. */
  | { type: "props"; props: Record<string, unknown> }
  /** Custom properties for the root element. */
  | { type: "properties"; properties: Record<string, unknown> }
  | { type: "swap"; stylesheets: string[] }
  | { type: "reload"; unlessTyping: boolean }
  | { type: "traverse"; by: number }
  | { type: "scroll"; offsets: ScrollOffset[] }
  | { type: "measure"; tokens: TokenQuery[] }
  /** Asks which colours the page is painted with. */
  | { type: "survey" }
  | { type: "report" };

export type FromPage =
  | PickNews
  | { type: "arrived"; address: string; move: Move }
  /** The address changed, and the document stayed. */
  | { type: "moved"; address: string; move: Move }
  | { type: "leaving"; address: string; offsets: ScrollOffset[]; wasUsed: boolean }
  /** It is not the page's own doing where it follows from a `scroll` message. */
  | { type: "scrolled"; offsets: ScrollOffset[]; isOwn: boolean }
  | { type: "escape" }
  /** All that the document has at present. */
  | { type: "errors"; errors: PageError[] }
  /** The arguments of the page's `dc_set_props` calls, merged by name. */
  | { type: "declared"; json: string }
  | { type: "reloading" }
  /** The page has no state that an `edit` could go to. */
  | { type: "unedited" }
  | { type: "compare"; isHeld: boolean }
  | { type: "typing" }
  | { type: "measured"; reaches: Reach[] }
  | { type: "surveyed"; paints: string[] }
  | { type: "link"; address: string }
  | { type: "shortcut"; shortcut: Shortcut };

export function isToPage(data: unknown): data is ToPage {
  if (!isRecord(data)) return false;
  switch (data.type) {
    case "set":
      return isListOf(data.settings, isSetting);
    case "pick":
      return isRecord(data.order) && isText(data.order.action);
    case "edit":
      return isListOf(data.keys, isText) && isRecord(data.edits);
    case "props":
      return isRecord(data.props);
    case "properties":
      return isRecord(data.properties);
    case "swap":
      return isListOf(data.stylesheets, isText);
    case "measure":
      return isListOf(data.tokens, isTokenQuery);
    case "reload":
      return typeof data.unlessTyping === "boolean";
    case "traverse":
      return Number.isInteger(data.by);
    case "scroll":
      return isListOf(data.offsets, isScrollOffset);
    default:
      return data.type === "report" || data.type === "survey";
  }
}

export function isFromPage(data: unknown): data is FromPage {
  if (!isRecord(data)) return false;
  switch (data.type) {
    case "arrived":
    case "moved":
      return isText(data.address) && data.address.startsWith("/") && MOVES.some((move) => move === data.move);
    case "leaving":
      return (
        isText(data.address) && isListOf(data.offsets, isScrollOffset) && typeof data.wasUsed === "boolean"
      );
    case "scrolled":
      return isListOf(data.offsets, isScrollOffset) && typeof data.isOwn === "boolean";
    case "errors":
      return isListOf(data.errors, isPageError) && (data.errors as PageError[]).length <= MOST_ERRORS;
    case "declared":
      return isText(data.json) && data.json.length <= DECLARATIONS_LIMIT;
    case "outlined":
      return [data.aimed, data.picked].every((outline) => outline === null || isOutline(outline));
    case "picked":
      return (
        isSeenElement(data.element) && isListOf(data.properties, isText) && typeof data.isChoice === "boolean"
      );
    case "escape":
    case "reloading":
    case "unedited":
      return true;
    case "compare":
      return typeof data.isHeld === "boolean";
    case "link":
      return isText(data.address);
    case "measured":
      return isListOf(data.reaches, isReach);
    case "surveyed":
      return isListOf(data.paints, isText) && (data.paints as string[]).length <= MOST_PAINTS;
    case "shortcut":
      return SHORTCUTS.some((shortcut) => shortcut === data.shortcut);
    default:
      return data.type === "typing";
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function isSetting(data: unknown): boolean {
  return (
    isRecord(data) &&
    isText(data.name) &&
    ["boolean", "number", "string"].includes(typeof data.value) &&
    (data.css === null || isBinding(data.css))
  );
}

function isTokenQuery(data: unknown): boolean {
  const isPair = (pair: unknown) => isListOf(pair, isText);
  return isRecord(data) && isText(data.name) && isBinding(data.css) && isListOf(data.shorthands, isPair);
}

function isReach(data: unknown): boolean {
  return (
    isRecord(data) &&
    isText(data.name) &&
    Number.isFinite(data.weight) &&
    typeof data.isInEffect === "boolean"
  );
}

function isOutline(data: unknown): boolean {
  const isPoint = (point: unknown) => isRecord(point) && Number.isFinite(point.x) && Number.isFinite(point.y);
  return isRecord(data) && isText(data.name) && isText(data.size) && isPoint(data.from) && isPoint(data.to);
}

function isSeenElement(data: unknown): boolean {
  if (!isRecord(data) || !isRecord(data.facts)) return false;
  const { name, text, selector, markup, styles, components } = data.facts;
  const lists = [styles, components, data.origins];
  return (
    [name, text, selector, markup].every(isText) &&
    lists.every((list) => isListOf(list, isText)) &&
    [name, text, selector, markup, lists].join().length <= ELEMENT_LIMIT
  );
}

function isBinding(data: unknown): boolean {
  return (
    isRecord(data) &&
    [data.property, data.file, data.selector, data.unit].every(isText) &&
    isListOf(data.conditions, isText)
  );
}

function isPageError(data: unknown): boolean {
  const isBrief = (text: unknown) => isText(text) && text.length <= LONGEST_ERROR;
  return isRecord(data) && isBrief(data.message) && isBrief(data.place) && Number.isInteger(data.times);
}

function isScrollOffset(data: unknown): boolean {
  return isRecord(data) && isText(data.selector) && Number.isFinite(data.left) && Number.isFinite(data.top);
}

function isListOf(value: unknown, isItem: (item: unknown) => boolean): boolean {
  return Array.isArray(value) && value.every(isItem);
}

function isText(value: unknown): value is string {
  return typeof value === "string";
}
