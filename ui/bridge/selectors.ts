// Naming an element's place, so that it can be found in the next document.

const INTO_SHADOW = " >>> ";

/** It has no classes, since those change as a page is used and edited. */
export function selectorOf(element: Element): string {
  const root = element.getRootNode() as Document | ShadowRoot;
  const host = root instanceof ShadowRoot ? selectorOf(root.host) + INTO_SHADOW : "";
  return host + selectorWithin(root, element);
}

export function elementOf(selector: string): Element | null {
  const [outermost = "", ...inner] = selector.split(INTO_SHADOW);
  return inner.reduce(
    (host, part) => host?.shadowRoot?.querySelector(part) ?? null,
    document.querySelector(outermost),
  );
}

function selectorWithin(root: Document | ShadowRoot, element: Element): string {
  // A form's `id` may be its field of that name.
  const id = element.getAttribute("id");
  if (id && root.getElementById(id) === element) return `#${CSS.escape(id)}`;
  if (element === document.documentElement || element === document.body) return element.localName;
  const { parentElement: parent, localName } = element;
  // Counting by type is not upset by a new `<style>` or `<script>` beside the element.
  const kin = Array.from((parent ?? root).children).filter((child) => child.localName === localName);
  const place = kin.length > 1 ? `:nth-of-type(${kin.indexOf(element) + 1})` : "";
  return `${parent ? selectorWithin(root, parent) : ":host"} > ${CSS.escape(localName)}${place}`;
}
