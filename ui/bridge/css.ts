// Drives a custom property by editing its very declaration. An inline value on the root would also
// override the property's dark-mode and breakpoint declarations.

import type { CssBinding, KnobValue } from "../src/backend/types";
import { projectPathOf, rulesOf, withImports } from "./stylesheets";

type Driven = { binding: CssBinding; text: string; style: CSSStyleDeclaration | undefined };
type RuleWithStyle = CSSRule & { style: CSSStyleDeclaration };

/** What each driven declaration said before it was first written to. */
const authored = new WeakMap<CSSStyleDeclaration, Map<string, string>>();

export function cssDriver() {
  const driven = new Map<string, Driven>();

  /** A knob that has never left the page's own value leaves the stylesheet as its author wrote it. */
  function drive(name: string, binding: CssBinding, value: KnobValue, isDefault: boolean) {
    const known = driven.get(name);
    if (!known && isDefault) return;
    const isSamePlace = known && JSON.stringify(known.binding) === JSON.stringify(binding);
    const style = (isSamePlace && known.style) || findDeclaration(binding);
    const knob = { binding, text: cssText(value, binding.unit), style };
    driven.set(name, knob);
    write(knob);
  }

  function driveAgain() {
    for (const knob of driven.values()) {
      knob.style = findDeclaration(knob.binding);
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

  /** Gives the declaration back as its author wrote it. */
  function release(name: string) {
    const knob = driven.get(name);
    const text = knob?.style && authored.get(knob.style)?.get(knob.binding.property);
    if (text) write({ ...knob, text });
    driven.delete(name);
  }

  return { drive, driveAgain, release };
}

export function cssText(value: KnobValue, unit: string): string {
  if (typeof value === "number") return `${value}${unit}`;
  if (typeof value === "boolean") return value ? "1" : "0";
  // Setting the empty string would remove the declaration.
  return value || " ";
}

function write({ binding: { property }, text, style }: Driven) {
  if (!style) return;
  const texts = authored.get(style) ?? new Map<string, string>();
  if (!texts.has(property)) authored.set(style, texts.set(property, style.getPropertyValue(property)));
  style.setProperty(property, text, style.getPropertyPriority(property));
}

/** Where the same place declares the property more than once, the one that wins the cascade. */
function findDeclaration(binding: CssBinding): CSSStyleDeclaration | undefined {
  const wanted = normalizedPlace(binding);
  const isInline = /\.html?$/i.test(binding.file);
  const rules = Array.from(document.styleSheets)
    .flatMap(withImports)
    .filter((sheet) => (sheet.href ? projectPathOf(sheet.href) === binding.file : isInline))
    .flatMap((sheet) => declaring(binding.property, rulesOf(sheet)));
  // A file's only declaration is the one, even where a compiler in the page, such as Tailwind's, has moved it.
  const styles = rules
    .filter((rule) => rules.length === 1 || placeOf(rule) === wanted)
    .map((rule) => rule.style);
  return styles.findLast((style) => style.getPropertyPriority(binding.property)) ?? styles.at(-1);
}

/** The browser respells selectors and conditions, so the binding goes through its parser too. */
function normalizedPlace({ property, selector, conditions }: CssBinding): string | undefined {
  const probe = new CSSStyleSheet();
  probe.replaceSync(`${[...conditions, selector].join("{")}{${property}:0`);
  const [rule] = declaring(property, rulesOf(probe));
  return rule && placeOf(rule);
}

function declaring(property: string, rules: CSSRule[]): RuleWithStyle[] {
  return rules.flatMap((rule) => [
    ...(hasStyle(rule) && rule.style.getPropertyValue(property) !== "" ? [rule] : []),
    ...("cssRules" in rule ? declaring(property, Array.from(rule.cssRules as CSSRuleList)) : []),
  ]);
}

function hasStyle(rule: CSSRule): rule is RuleWithStyle {
  return "style" in rule;
}

/** The innermost selector and every at-rule around a rule, as one comparable text. */
function placeOf(rule: CSSRule): string {
  let selector: string | undefined;
  const conditions: string[] = [];
  for (let level: CSSRule | null = rule; level; level = level.parentRule) {
    if (level instanceof CSSStyleRule) selector ??= level.selectorText.replace(/^& /, "");
    else if ("cssRules" in level) conditions.push(level.cssText.slice(0, level.cssText.indexOf("{")));
  }
  return JSON.stringify([selector, conditions]);
}
