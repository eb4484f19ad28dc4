// From a binding, which says where a declaration is in a file, to that declaration in the running page.

import type { CssBinding } from "../src/backend/types";
import { isCompiledSelector, isServedFrom, plainConditions } from "./bundled";
import { projectPathOf, rulesOf, withImports } from "./stylesheets";

type RuleWithStyle = CSSRule & { style: CSSStyleDeclaration };
/** The innermost selector and every at-rule around a rule. */
type Place = { selector: string; conditions: string[] };

/** Reads each file's rules once, so it serves for many bindings but only until the stylesheets change. */
export function declarationFinder() {
  const files = new Map<string, Map<string, RuleWithStyle[]>>();
  const places = new Map<string, Place | undefined>();
  let everywhere: Map<string, RuleWithStyle[]> | undefined;

  function candidates(binding: CssBinding): RuleWithStyle[] {
    const declaring = remembered(files, binding.file, () => byProperty(rulesIn(binding.file)));
    const own = declaring.get(binding.property);
    // A file's only declaration is the one, even where a compiler in the page has moved it.
    if (own?.length === 1) return own;
    // A bundler may put a file's rules into another's, or into a chunk that names no file.
    if (!own) everywhere ??= byProperty(allSheets().flatMap(rulesOf));
    const rules = own ?? everywhere?.get(binding.property) ?? [];
    const place = placeText(binding);
    const wanted = remembered(places, place, () => normalized(place));
    if (!wanted) return [];
    const exact = rules.filter((rule) => JSON.stringify(placeOf(rule)) === JSON.stringify(wanted));
    return exact.length > 0 ? exact : rules.filter((rule) => isCompiledFrom(placeOf(rule), wanted));
  }

  /** Where the same place declares the property more than once, the one that wins the cascade. */
  return (binding: CssBinding): CSSStyleDeclaration | undefined => {
    const styles = candidates(binding).map((rule) => rule.style);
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

function allSheets(): CSSStyleSheet[] {
  return Array.from(document.styleSheets).flatMap(withImports);
}

function rulesIn(file: string): CSSRule[] {
  const sheets = allSheets();
  const own = sheets.filter((sheet) =>
    sheet.href ? projectPathOf(sheet.href) === file : isInline({ file }),
  );
  return (own.length > 0 ? own : sheets.filter((sheet) => isServedFrom(sheet, file))).flatMap(rulesOf);
}

function isCompiledFrom(found: Place, written: Place): boolean {
  return (
    plainConditions(found.conditions) === plainConditions(written.conditions) &&
    isCompiledSelector(found.selector, written.selector)
  );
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
  return [...conditions, selector.replace(/:global\((.*?)\)/g, "$1")].join("{");
}

/** The browser respells selectors and conditions, so the binding goes through its parser too. */
function normalized(place: string): Place | undefined {
  const probe = new CSSStyleSheet();
  probe.replaceSync(`${place}{--probe:0`);
  const [rule] = byProperty(rulesOf(probe)).get("--probe") ?? [];
  return rule && placeOf(rule);
}

function hasStyle(rule: CSSRule): rule is RuleWithStyle {
  return "style" in rule;
}

function placeOf(rule: CSSRule): Place {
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
  return { selector: selector ?? "", conditions };
}
