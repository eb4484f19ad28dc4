import { remembered } from "../declarations";
import { parentOf } from "../pick/tree";
import { type Rule, targetsOf } from "./rules";

const DEEPEST_CHAIN = 12;
const WITH_FALLBACK = /var\(\s*(--[^\s,()]+)\s*(?:,((?:[^()]|\((?:[^()]|\([^()]*\))*\))*))?\)/g;

type Winner = { style: CSSStyleDeclaration; element: Element } | undefined;

/** Which declaration gives a custom property its value on an element. */
export function cascade(rules: Rule[]) {
  const declaring = new Map<string, Rule[]>();
  for (const rule of rules)
    for (const name of Array.from(rule.style))
      if (name.startsWith("--")) remembered(declaring, name, () => []).push(rule);
  const reached = new Map<string, Set<Element>>();
  const winners = new Map<Element, Map<string, Winner>>();

  const reaches = ({ selector }: Rule, element: Element) =>
    remembered(reached, selector, () => new Set(targetsOf(selector).map((it) => it.element))).has(element);

  function fillIn(value: string, element: Element, depth = 0): string {
    const computed = getComputedStyle(element);
    return value.replace(WITH_FALLBACK, (_, name: string, fallback = "") => {
      return (
        computed.getPropertyValue(name) || (depth < DEEPEST_CHAIN ? fillIn(fallback, element, depth + 1) : "")
      );
    });
  }

  /** The computed value tells which of the rules on an element won, so no specificity is worked out. */
  function winner(name: string, element: Element | null): Winner {
    if (!element) return;
    return remembered(
      remembered(winners, element, () => new Map<string, Winner>()),
      name,
      () => {
        const own = (element as HTMLElement).style;
        if (own?.getPropertyValue(name)) return { style: own, element };
        const candidates = declaring.get(name)?.filter((rule) => reaches(rule, element)) ?? [];
        const tight = (text: string) => text.replace(/\s/g, "");
        const agrees = ({ style }: Rule) =>
          tight(fillIn(style.getPropertyValue(name), element)) ===
          tight(getComputedStyle(element).getPropertyValue(name));
        const won = (candidates.length > 1 && candidates.findLast(agrees)) || candidates.at(-1);
        return won ? { style: won.style, element } : winner(name, parentOf(element));
      },
    );
  }

  /** Every declaration that goes into a value, through aliases and formulas. */
  function sourcesOf(property: string, value: string, element: Element) {
    const sources: [CSSStyleDeclaration, string][] = [];
    const pending = [{ value, element }];
    for (const step of pending) {
      for (const { 1: name = "", 2: fallback, index } of step.value.matchAll(WITH_FALLBACK)) {
        // The fonts after a list's first are only there in case.
        if (property === "font-family" && step.value.slice(0, index).includes(",")) break;
        const won = winner(name, step.element);
        const isUnset = !won || won.style.getPropertyValue(name) === "initial";
        if (isUnset && fallback) pending.push({ value: fallback, element: step.element });
        if (!won || sources.some(([style, known]) => style === won.style && known === name)) continue;
        sources.push([won.style, name]);
        pending.push({ value: won.style.getPropertyValue(name), element: won.element });
      }
    }
    return sources;
  }

  return { winner, sourcesOf, fillIn };
}
