// Works out which custom properties go into one element's look, by reading rules. It changes nothing.

import { remembered } from "../declarations";
import { lineage, shownChildren } from "../pick/tree";
import type { TokenQuery } from "../protocol";
import { cascade } from "./cascade";
import { shorthandUses, type Use, usesIn, usesOn } from "./measure";
import { type Rule, rulesInForce, targetsOf } from "./rules";
import { scales } from "./weight";

const MOST_INSIDE = 200;
const INHERITED =
  /^(color$|font|line-height|(letter|word)-spacing|text-(shadow|transform|align)|fill|stroke)/;
/** A value that builds on the parent's. */
const RELATIVE = /^(inherit|unset|smaller|larger|bolder|lighter)$|currentcolor/i;
const RELATIVE_SIZE = /\d(em|%)/;

/** Those of its own declarations come first, then those that it inherits, then those of what is inside it. */
export function propertiesAffecting(picked: Element, tokens: TokenQuery[]): string[] {
  const [line, inside] = [lineage(picked), descendants(picked)];
  const rulesByRoot = new Map<Node, Rule[]>();
  const rulesFor = (root: Node) => remembered(rulesByRoot, root, () => rulesInForce(root as Document));
  const { sourcesOf, fillIn } = cascade(rulesFor(document));
  const { isShown } = scales();

  const uses = new Map<Element, (Omit<Use, "selector"> & { pseudo: string | null })[]>(
    [...line, ...inside].map((it) => [it, usesOn(it).map((use) => ({ ...use, pseudo: null }))]),
  );
  const roots = new Set([...uses.keys()].flatMap((it) => [it.getRootNode(), it.shadowRoot ?? document]));
  for (const root of roots) {
    const rules = rulesFor(root).filter(({ style }) => style.cssText.includes("--"));
    const targets = new Map<string, ReturnType<typeof targetsOf>>();
    for (const use of [...rules.flatMap(usesIn), ...shorthandUses(tokens, rules)]) {
      const reached = remembered(targets, use.selector, () => targetsOf(use.selector, root as Document));
      for (const { element, pseudo } of reached) uses.get(element)?.push({ ...use, pseudo });
    }
  }

  function setsItself(element: Element, property: string): boolean {
    const isOwn = (style: CSSStyleDeclaration | undefined) => {
      const value = fillIn(style?.getPropertyValue(property) ?? "", element);
      return (
        value !== "" && !RELATIVE.test(value) && !(property === "font-size" && RELATIVE_SIZE.test(value))
      );
    };
    return (
      isOwn((element as HTMLElement).style) ||
      rulesFor(element.getRootNode()).some(
        ({ selector, style }) =>
          style.getPropertyValue(property) && element.matches(selector) && isOwn(style),
      )
    );
  }

  function isInherited(ancestor: Element, declared: string): boolean {
    if (!INHERITED.test(declared)) return false;
    const property = declared === "font" ? "font-family" : declared;
    // Every length in `rem` follows the root's size.
    if (property === "font-size" && ancestor === document.documentElement) return true;
    const [theirs, ours] = [ancestor, picked].map((it) => getComputedStyle(it).getPropertyValue(property));
    // A browser's own rules, as for links and buttons, show only in the result.
    const mayFollow = theirs === ours || property === "font-size" || property === "line-height";
    return mayFollow && !line.slice(0, line.indexOf(ancestor)).some((it) => setsItself(it, property));
  }

  const namesOn = (element: Element, isAbove: boolean) =>
    (uses.get(element) ?? [])
      .filter(({ property, pseudo }) => !isAbove || (!pseudo && isInherited(element, property)))
      .filter(({ property, value, pseudo }) => isShown({ element, pseudo }, property, fillIn(value, element)))
      .flatMap(({ property, value }) => sourcesOf(property, value, element).map(([, name]) => name));

  const above = line.slice(1).flatMap((it) => namesOn(it, true));
  return [...new Set([...namesOn(picked, false), ...above, ...inside.flatMap((it) => namesOn(it, false))])];
}

/** Outermost first. */
function descendants(element: Element): Element[] {
  const found = shownChildren(element);
  for (const parent of found) if (found.length < MOST_INSIDE) found.push(...shownChildren(parent));
  return found.slice(0, MOST_INSIDE);
}
