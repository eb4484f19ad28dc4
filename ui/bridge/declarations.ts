// From a binding, which says where a declaration is in a file, to that declaration in the running page.

import type { CssBinding } from "../src/backend/types";
import { projectPathOf, rulesOf, withImports } from "./stylesheets";

type RuleWithStyle = CSSRule & { style: CSSStyleDeclaration };

/** Reads each file's rules once, so it serves for many bindings but only until the stylesheets change. */
export function declarationFinder() {
  const files = new Map<string, Map<string, RuleWithStyle[]>>();
  const places = new Map<string, string | undefined>();

  /** Where the same place declares the property more than once, the one that wins the cascade. */
  return (binding: CssBinding): CSSStyleDeclaration | undefined => {
    const declaring = remembered(files, binding.file, () => byProperty(rulesIn(binding.file)));
    const rules = declaring.get(binding.property) ?? [];
    const place = placeText(binding);
    const wanted = remembered(places, place, () => normalized(place));
    // A file's only declaration is the one, even where a compiler in the page has moved it.
    const styles = rules
      .filter((rule) => rules.length === 1 || placeOf(rule) === wanted)
      .map((rule) => rule.style);
    return styles.findLast((style) => style.getPropertyPriority(binding.property)) ?? styles.at(-1);
  };
}

export function isInline({ file }: Pick<CssBinding, "file">): boolean {
  return /\.html?$/i.test(file);
}

export function remembered<Key, Value>(known: Map<Key, Value>, key: Key, workOut: () => Value): Value {
  if (!known.has(key)) known.set(key, workOut());
  return known.get(key) as Value;
}

function rulesIn(file: string): CSSRule[] {
  return Array.from(document.styleSheets)
    .flatMap(withImports)
    .filter((sheet) => (sheet.href ? projectPathOf(sheet.href) === file : isInline({ file })))
    .flatMap(rulesOf);
}

function byProperty(rules: CSSRule[], found = new Map<string, RuleWithStyle[]>()) {
  for (const rule of rules) {
    if (hasStyle(rule)) {
      for (const name of Array.from(rule.style))
        if (name.startsWith("--")) remembered(found, name, () => []).push(rule);
    }
    if ("cssRules" in rule) byProperty(Array.from(rule.cssRules as CSSRuleList), found);
  }
  return found;
}

function placeText({ selector, conditions }: CssBinding): string {
  // This is what Tailwind's compiler makes of `@theme`.
  if (conditions.some((condition) => condition.startsWith("@theme"))) return "@layer theme{:root, :host";
  return [...conditions, selector].join("{");
}

/** The browser respells selectors and conditions, so the binding goes through its parser too. */
function normalized(place: string): string | undefined {
  const probe = new CSSStyleSheet();
  probe.replaceSync(`${place}{--probe:0`);
  const [rule] = byProperty(rulesOf(probe)).get("--probe") ?? [];
  return rule && placeOf(rule);
}

function hasStyle(rule: CSSRule): rule is RuleWithStyle {
  return "style" in rule;
}

/** The innermost selector and every at-rule around a rule, as one comparable text. */
function placeOf(rule: CSSRule): string {
  let selector: string | undefined;
  const conditions: string[] = [];
  for (let level: CSSRule | null = rule; level; level = level.parentRule) {
    if (level instanceof CSSStyleRule) selector ??= level.selectorText.replace(/^& ?/, "");
    else if (level instanceof CSSLayerBlockRule) conditions.push(`@layer ${level.name}`);
    else if (level instanceof CSSMediaRule) conditions.push(level.media.mediaText);
    else if ("cssRules" in level) conditions.push(level.cssText.slice(0, level.cssText.indexOf("{")));
  }
  const sheet = rule.parentStyleSheet;
  if (sheet && !sheet.href && sheet.media.length > 0) conditions.push(sheet.media.mediaText);
  return JSON.stringify([selector, conditions]);
}
