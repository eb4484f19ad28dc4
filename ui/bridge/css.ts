// Drives a custom property by editing its very declaration. An inline value on the root would also
// override the property's dark-mode and breakpoint declarations.

import type { CssBinding, KnobValue } from "../src/backend/types";
import { declarationFinder, isInline } from "./declarations";

type Driven = { binding: CssBinding; text: string; style: CSSStyleDeclaration | undefined };

/** What each driven declaration said before it was first written to. */
const authored = new WeakMap<CSSStyleDeclaration, Map<string, string>>();

export function cssDriver() {
  const driven = new Map<string, Driven>();
  const savedTexts = new Map<string, string>();

  /** A knob that has never left the page's own value leaves the stylesheet as its author wrote it. */
  function drive(name: string, binding: CssBinding, value: KnobValue, isDefault: boolean) {
    const known = driven.get(name);
    if (!known && isDefault) return;
    const isSamePlace = known && JSON.stringify(known.binding) === JSON.stringify(binding);
    const style = (isSamePlace && known.style) || declarationFinder()(binding);
    const knob = { binding, text: cssText(value, binding.unit), style };
    driven.set(name, knob);
    hotReload.observe(document, { childList: true, characterData: true, subtree: true });
    write(knob);
  }

  /**
   * A token's saved text is written only once it is not what the page has. A linked stylesheet is about to be
   * swapped for one that has it, so that one is left alone.
   */
  function restore(name: string, binding: CssBinding, text: string) {
    drive(name, binding, text, (savedTexts.get(name) ?? text) === text);
    savedTexts.set(name, text);
    if (!isInline(binding)) driven.delete(name);
  }

  function driveAgain() {
    const findDeclaration = declarationFinder();
    for (const knob of driven.values()) {
      const style = findDeclaration(knob.binding);
      if (style !== knob.style) giveBack(knob);
      knob.style = style;
      write(knob);
    }
  }

  // Values can arrive before the stylesheets that they belong in.
  document.addEventListener("DOMContentLoaded", driveAgain);
  document.addEventListener(
    "load",
    ({ target }) => (target instanceof HTMLLinkElement || target instanceof HTMLStyleElement) && driveAgain(),
    true,
  );

  // Hot reload replaces a style's text. An observer hears of that before the new rules are painted.
  const hotReload = new MutationObserver((changes) => changes.some(touchesStyles) && driveAgain());

  function release(name: string) {
    const knob = driven.get(name);
    if (knob) giveBack(knob);
    driven.delete(name);
  }

  return { drive, driveAgain, release, restore };
}

export function cssText(value: KnobValue, unit: string): string {
  if (typeof value === "number") return `${value}${unit}`;
  if (typeof value === "boolean") return value ? "1" : "0";
  // Setting the empty string would remove the declaration.
  return value || " ";
}

function touchesStyles({ target, addedNodes, removedNodes }: MutationRecord): boolean {
  const nodes = [target, target.parentNode, ...addedNodes, ...removedNodes];
  return nodes.some((node) => node instanceof HTMLStyleElement || node instanceof HTMLLinkElement);
}

/** Leaves the declaration as its author wrote it. */
function giveBack(knob: Driven) {
  const text = knob.style && authored.get(knob.style)?.get(knob.binding.property);
  if (text) write({ ...knob, text });
}

function write({ binding: { property }, text, style }: Driven) {
  if (!style) return;
  const texts = authored.get(style) ?? new Map<string, string>();
  if (!texts.has(property)) authored.set(style, texts.set(property, style.getPropertyValue(property)));
  style.setProperty(property, text, style.getPropertyPriority(property));
}
