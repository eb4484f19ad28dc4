// What the page is made of, for the changes that a picture cannot show or name.

import { rulesInForce } from "../reach/rules";

const MOST_ELEMENTS = 1500;
const UNSEEN = "head, head *, script, style, link, template, noscript";

export function allElements(root: ParentNode = document): Element[] {
  const withInner = (element: Element) =>
    element.shadowRoot ? [element, ...allElements(element.shadowRoot)] : element;
  return Array.from(root.querySelectorAll("*")).flatMap(withInner);
}

export function allRoots(): (Document | ShadowRoot)[] {
  return [document, ...allElements().flatMap(({ shadowRoot }) => shadowRoot ?? [])];
}

/** Each element's own text, and its values for the properties that the page sets anywhere. */
export function survey() {
  const elements = allElements()
    .filter((element) => !element.matches(UNSEEN))
    .slice(0, MOST_ELEMENTS);
  const ruled = allRoots()
    .flatMap((root) => rulesInForce(root))
    .map(({ style }) => style);
  const inline = elements.flatMap((element) => (element as HTMLElement).style ?? []);
  const named = new Set([...ruled, ...inline].flatMap((style) => Array.from(style)));
  const properties = [...named].filter((property) => !property.startsWith("--"));

  return elements.flatMap((element) =>
    ["", "::before", "::after"].flatMap((pseudo) => {
      const style = getComputedStyle(element, pseudo);
      if (pseudo && style.content === "none") return [];
      const computed = (property: string) => comparable(style.getPropertyValue(property));
      const values = Object.fromEntries(properties.map((property) => [property, computed(property)]));
      return { name: nameOf(element) + pseudo, values: { ...values, text: ownText(element) } };
    }),
  );
}

/** How many letters can be seen. */
export function visibleText(): number {
  const shows = (element: Element) =>
    element.checkVisibility({ opacityProperty: true, visibilityProperty: true });
  const lengths = allElements().map((element) => {
    const { length } = ownText(element);
    return length > 0 && shows(element) ? length : 0;
  });
  return lengths.reduce((sum, length) => sum + length, 0);
}

/** Without the stage's port, and with a mixed colour spelt as a plain one is. */
function comparable(value: string): string {
  const asRgb = (_: string, channels: string) =>
    `rgb(${channels
      .split(" ")
      .map((it) => Math.round(Number(it) * 255))
      .join(", ")})`;
  return value.replaceAll(location.origin, "").replace(/color\(srgb ([\d. ]+)\)/g, asRgb);
}

function ownText({ childNodes }: Element): string {
  return Array.from(childNodes, (node) => (node.nodeType === Node.TEXT_NODE ? node.nodeValue : ""))
    .join("")
    .trim();
}

function nameOf({ localName, id, classList: [first] }: Element): string {
  return localName + (id ? `#${id}` : first ? `.${first}` : "");
}
