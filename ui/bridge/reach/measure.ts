// Works out how much of the page each token affects, by reading rules and boxes. It changes nothing.

import { declarationFinder, remembered } from "../declarations";
import type { Reach, TokenQuery } from "../protocol";
import { cascade } from "./cascade";
import { hasUnreadableRules, type Rule, rulesInForce, targetsOf } from "./rules";
import { scales } from "./weight";

/** A rule that reaches more elements than this is judged by an even sample of them. */
const SAMPLE = 12;
/** Of the tokens that go into one value, the nearer counts for a little more. */
const FURTHER = 0.95;

export type Use = { selector: string; property: string; value: string };

/** Tokens whose declaration the page does not have are left out. */
export function measure(tokens: TokenQuery[]): Reach[] {
  const rules = rulesInForce().filter(({ style }) => style.cssText.includes("--"));
  const { winner, sourcesOf, fillIn } = cascade(rules);
  const { weigh, isLaidOut } = scales();
  const weights = new Map<CSSStyleDeclaration, Map<string, number>>();

  function credit(
    element: Element,
    pseudo: string | null,
    { property, value }: Omit<Use, "selector">,
    times: number,
  ) {
    const weight = times * weigh({ element, pseudo }, property, fillIn(value, element));
    for (const [step, [style, name]] of (weight > 0 ? sourcesOf(property, value, element) : []).entries()) {
      const byName = remembered(weights, style, () => new Map<string, number>());
      byName.set(name, (byName.get(name) ?? 0) + weight * FURTHER ** step);
    }
  }

  const targets = new Map<string, ReturnType<typeof targetsOf>>();
  for (const use of [...rules.flatMap(usesIn), ...shorthandUses(tokens, rules)]) {
    const all = remembered(targets, use.selector, () =>
      targetsOf(use.selector).filter((it) => isLaidOut(it.element)),
    );
    const stride = Math.ceil(all.length / SAMPLE);
    for (const { element, pseudo } of all.filter((_, index) => index % stride === 0))
      credit(element, pseudo, use, stride);
  }
  for (const element of document.querySelectorAll('[style*="var("], [fill*="var("], [stroke*="var("]'))
    for (const use of usesOn(element)) credit(element, null, use, 1);

  const find = declarationFinder();
  const hasOtherReaders = hasUnreadableRules();
  return tokens.flatMap(({ name, css, isUsed }) => {
    const style = find(css);
    if (!style) return [];
    const weight = weights.get(style)?.get(css.property) ?? 0;
    const isInEffect =
      weight > 0 || winner(css.property, document.body ?? document.documentElement)?.style === style;
    // What the project sets and never reads is there for another site's stylesheet, where it loads one.
    const least = hasOtherReaders && !isUsed ? 1 : 0;
    return [{ name, isInEffect, weight: isInEffect ? Math.max(least, weight) : 0 }];
  });
}

/** Those that the element has in its own attributes. */
export function usesOn(element: Element): Use[] {
  const { style } = element as Partial<SVGElement>;
  const painted = ["fill", "stroke"].map((property) => ({
    selector: "",
    property,
    value: element.getAttribute(property) ?? "",
  }));
  return [...(style ? usesIn({ selector: "", style }) : []), ...painted].filter(({ value }) =>
    value.includes("var("),
  );
}

export function usesIn({ selector, style }: Rule): Use[] {
  const declarations = style.cssText.matchAll(/(?:^|; )(-?[a-z][a-z-]*): ([^;]*var\([^;]*)/g);
  return Array.from(declarations, ([, property = "", value = ""]) => ({
    selector,
    property,
    value: value.replace(" !important", ""),
  }));
}

/** Those that the browser has forgotten, which the engine knows from the source. */
export function shorthandUses(tokens: TokenQuery[], rules: Rule[]): Use[] {
  const bare = (selector: string) => selector.replace(/\s|:(?=:)/g, "");
  const known = new Set(rules.flatMap(usesIn).map((use) => `${bare(use.selector)} ${use.property}`));
  return tokens.flatMap(({ css, shorthands }) =>
    shorthands
      .filter(([selector, property]) => !known.has(`${bare(selector)} ${property}`))
      .map(([selector, property]) => ({ selector, property, value: `var(${css.property})` })),
  );
}
