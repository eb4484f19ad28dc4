// The rules that are in force in the page, and the elements that they reach.

import { rulesOf } from "../stylesheets";

export type Rule = { selector: string; style: CSSStyleDeclaration };
export type Target = { element: Element; pseudo: string | null };

const PSEUDO = /::?(before|after|placeholder|marker|first-letter|first-line)\b/;
/** A comma that is inside no brackets. */
export const LIST_COMMA = /,(?![^([]*[)\]])/;

/** In the order of the page, with nested selectors written out. */
export function rulesInForce(root: Document | ShadowRoot = document): Rule[] {
  const found: Rule[] = [];
  const holds = ({ mediaText }: MediaList) => matchMedia(mediaText || "all").matches;

  function enterSheet(sheet: CSSStyleSheet | null) {
    if (sheet && !sheet.disabled && holds(sheet.media)) enter(rulesOf(sheet), "");
  }

  function enter(rules: Iterable<CSSRule>, outer: string) {
    for (const rule of rules) {
      if (rule instanceof CSSImportRule && holds(rule.media)) enterSheet(rule.styleSheet);
      if (rule instanceof CSSMediaRule && !holds(rule.media)) continue;
      if (rule instanceof CSSSupportsRule && !CSS.supports(rule.conditionText)) continue;
      const selector = rule instanceof CSSStyleRule ? unnested(rule.selectorText, outer) : outer;
      if ("style" in rule && selector) found.push({ selector, style: rule.style as CSSStyleDeclaration });
      if ("cssRules" in rule) enter(rule.cssRules as CSSRuleList, selector);
    }
  }

  for (const sheet of [...root.styleSheets, ...root.adoptedStyleSheets]) enterSheet(sheet);
  return found;
}

export function targetsOf(selector: string, root: Document | ShadowRoot = document): Target[] {
  if (selector === ":host" && root instanceof ShadowRoot) return [{ element: root.host, pseudo: null }];
  const parts = PSEUDO.test(selector) ? selector.split(LIST_COMMA) : [selector];
  return parts.flatMap((part) => {
    const name = PSEUDO.exec(part)?.[1];
    const bare = part.replace(PSEUDO, "");
    const elements = select(name && /(^|[\s>+~])$/.test(bare) ? `${bare}*` : bare, root);
    return elements.map((element) => ({ element, pseudo: name ? `::${name}` : null }));
  });
}

/** Another site's stylesheet may read any token, unless it only brings fonts. */
export function hasUnreadableRules(): boolean {
  return Array.from(document.styleSheets).some(
    (sheet) =>
      sheet.href &&
      !sheet.href.startsWith(location.origin) &&
      !/font|icon/i.test(sheet.href) &&
      rulesOf(sheet).length === 0,
  );
}

export function unnested(selector: string, outer: string): string {
  return outer ? selector.replaceAll("&", () => `:is(${outer})`) : selector;
}

export function select(selector: string, root: ParentNode): Element[] {
  try {
    return Array.from(root.querySelectorAll(selector));
  } catch {
    // Some selectors, such as another browser's own, are valid only in a stylesheet.
    return [];
  }
}
