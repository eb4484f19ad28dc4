// The places that a knob is wired to, and whether each is part of the page as it now stands.

import { LIST_COMMA, select, unnested } from "../reach/rules";
import { rulesOf, withImports } from "../stylesheets";
import { allRoots } from "./survey";

type Rule = { selector: string; text: string; isInForce: boolean };

/** What depends on the person, or names a part that a survey does not read. */
const STATE =
  /::?(?!(?:root|is|where|not|has|host|before|after|nth-[\w-]+|(?:first|last|only)-(?:child|of-type))(?![\w-]))[\w-]+/g;
const GENERATED = /::?(before|after)\b/g;
/** A combinator that is inside no brackets. */
const COMBINATOR = /[\s>+~]+(?![^([]*[)\]])/;

export function watchUses() {
  /** The custom properties, classes and attributes that scripts changed in answer to a knob. */
  const levers = new Set<string>();
  /** The selectors for which they found nothing. */
  const misses = new Set<string>();
  let isTurning = false;

  for (const owner of [Document.prototype, Element.prototype]) {
    for (const method of ["querySelector", "querySelectorAll", "getElementById"].filter(
      (name) => name in owner,
    )) {
      const apply = (find: () => unknown, root: unknown, given: unknown[]) => {
        const found = Reflect.apply(find, root, given);
        const isMiss = isTurning && (!found || (found instanceof NodeList && found.length === 0));
        if (isMiss) misses.add((method === "getElementById" ? "#" : "") + given[0]);
        return found;
      };
      Reflect.set(owner, method, new Proxy(Reflect.get(owner, method), { apply }));
    }
  }

  async function during(turn: () => Promise<void>) {
    const observer = new MutationObserver((changes) =>
      changes.flatMap(leversOf).map((lever) => levers.add(lever)),
    );
    observer.observe(document, { attributes: true, attributeOldValue: true, subtree: true });
    isTurning = true;
    await turn();
    isTurning = false;
    observer.disconnect();
  }

  function find(property: string | null) {
    const rules = allRules();
    const wired = new Set([...levers, ...(property ? [property] : [])]);
    const reads = (text: string, lever: string) => lever.startsWith("--") && mentions(text, lever);
    // A set's loop also visits what is added on the way.
    for (const lever of wired)
      for (const { text } of rules)
        for (const [, name = "", value = ""] of text.matchAll(/(--[\w-]+):([^;]*)/g))
          if (reads(value, lever)) wired.add(name);

    const isWired = ({ selector, text }: Rule) =>
      [...wired].some(
        (lever) => reads(text.replace(/--[\w-]+:[^;]*/g, ""), lever) || isSwitchedBy(selector, lever),
      );
    const sought = [...misses].map((selector) => ({ selector, text: "", isInForce: false }));
    return { uses: [...rules.filter(isWired), ...sought].map(useOf), movesLevers: levers.size > 0 };
  }

  return { during, find };
}

function useOf({ selector, text, isInForce }: Rule) {
  const plain = selector.replace(GENERATED, "") || "*";
  const outer = plain.replace(/:not\(.*?\)|\[.*?\]|:[\w-]+(\([^.#]*?\))?/g, "");
  const names = outer.match(/[.#][\w-]+|(?<=^|[\s>+~])[a-z][\w-]*/g) ?? [];
  return {
    rule: `${selector} { ${text} }`,
    isApplied: isInForce && plain.search(STATE) < 0 && select(plain, document).length > 0,
    absent: names.filter((name) => select(name, document).length === 0),
  };
}

/** Whether the part of the selector that names the lever fits some element. */
function isSwitchedBy(selector: string, lever: string): boolean {
  const fits = (part: string) => select(part.replace(GENERATED, "").replace(STATE, ""), document).length > 0;
  return (
    !lever.startsWith("--") && selector.split(COMBINATOR).some((part) => mentions(part, lever) && fits(part))
  );
}

function mentions(text: string, name: string): boolean {
  return text
    .split(name)
    .slice(1)
    .some((rest) => !/^[\w-]/.test(rest));
}

function leversOf({ target, attributeName, oldValue }: MutationRecord): string[] {
  const [old, now] = [oldValue ?? "", (target as Element).getAttribute(attributeName ?? "") ?? ""];
  const fresh = (parts: RegExp) =>
    (now.match(parts) ?? []).filter((part) => !old.match(parts)?.includes(part));
  if (attributeName === "class") return fresh(/\S+/g).map((name) => `.${name}`);
  if (attributeName === "style")
    return fresh(/--[\w-]+:[^;]*/g).map((part) => part.slice(0, part.indexOf(":")));
  return old === now ? [] : [`[${attributeName}`];
}

/** Every rule, in force or not, with one selector each. */
function allRules(): Rule[] {
  const found: Rule[] = [];
  const holds = (media: MediaList) => matchMedia(media.mediaText || "all").matches;

  function enter(rules: Iterable<CSSRule>, outer: string, isOuterInForce: boolean) {
    for (const rule of rules) {
      const isPlain =
        rule instanceof CSSStyleRule || rule instanceof CSSLayerBlockRule || !("cssRules" in rule);
      const isInForce = isOuterInForce && (rule instanceof CSSMediaRule ? holds(rule.media) : isPlain);
      const selectors = rule instanceof CSSStyleRule ? unnested(rule.selectorText, outer) : outer;
      if ("style" in rule) {
        const text = (rule.style as CSSStyleDeclaration).cssText;
        for (const selector of selectors.split(LIST_COMMA))
          found.push({ selector: selector.trim(), text, isInForce });
      }
      if ("cssRules" in rule) enter(rule.cssRules as CSSRuleList, selectors, isInForce);
    }
  }

  for (const sheet of allRoots()
    .flatMap((root) => [...root.styleSheets, ...root.adoptedStyleSheets])
    .flatMap(withImports))
    enter(rulesOf(sheet), "", holds(sheet.media));
  return found;
}
