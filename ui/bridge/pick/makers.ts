// Which files and components made an element, as far as a framework's development build tells.

import { lineage } from "./tree";

const MOST_ORIGINS = 40;
const MOST_COMPONENTS = 5;
const ASTRO_FILE = "data-astro-source-file";

type Maker = { files: unknown[]; component?: unknown };

type Component = { name?: string; displayName?: string; render?: Component; type?: Component };
/** A server component has a record of the same kind, with its fields named otherwise. */
type Fiber = {
  type?: Component;
  name?: string;
  _debugOwner?: Fiber;
  owner?: Fiber;
  _debugSource?: { fileName: string };
  _debugStack?: Error;
  debugStack?: Error;
};
type VueInstance = { type: { __file?: string; __name?: string; name?: string }; parent?: VueInstance };
type Marked = Element & {
  __vnode?: { ctx?: VueInstance };
  __vueParentComponent?: VueInstance;
  __svelte_meta?: { loc?: { file: string } };
};

const astroFiles = new WeakMap<Node, string>();

/** Astro's toolbar takes its marks off the elements soon after a page has loaded. */
export function keepAstroMarks() {
  new MutationObserver((changes) => {
    for (const { target, oldValue } of changes) if (oldValue) astroFiles.set(target, oldValue);
  }).observe(document, { subtree: true, attributeFilter: [ASTRO_FILE], attributeOldValue: true });
}

/** Nearest first. The engine decides which origins are files of the project. */
export function makersOf(element: Element) {
  const makers = lineage(element).flatMap((it: Marked): Maker[] => [
    ...fromReact(Object.entries(it).find(([key]) => key.startsWith("__reactFiber$"))?.[1]),
    ...fromVue(it.__vnode?.ctx ?? it.__vueParentComponent),
    { files: [it.__svelte_meta?.loc?.file, it.getAttribute(ASTRO_FILE) ?? astroFiles.get(it)] },
  ]);
  const origins = distinct(makers.flatMap(({ files }) => files)).filter(
    (it) => !it.includes("/node_modules/"),
  );
  const components = distinct(makers.map(({ component }) => component));
  return { origins: origins.slice(0, MOST_ORIGINS), components: components.slice(0, MOST_COMPONENTS) };
}

/** React 18 keeps the file of each tag. React 19 keeps only the stack of the call that made it. */
function fromReact(fiber: Fiber | undefined): Maker[] {
  if (!fiber) return [];
  const owner = fiber._debugOwner ?? fiber.owner;
  const render = owner?.type?.render ?? owner?.type?.type ?? owner?.type;
  const component = owner?.type?.displayName ?? render?.name ?? owner?.name;
  const stack = (fiber._debugStack ?? fiber.debugStack)?.stack ?? "";
  const files = [
    fiber._debugSource?.fileName,
    // Most compilers still write the file into the component's code.
    /fileName: "([^"]+)"/.exec(String(render))?.[1],
    ...Array.from(stack.matchAll(/([a-z-]+:\/\/\S+?):\d+:\d+\)?$/gm), ([, url]) => url),
    // WebKit leaves a component out of the stack of the tag that it returns, since that is a tail call.
    component && moduleNamed(component),
  ];
  return [{ files, component }, ...fromReact(owner)];
}

function moduleNamed(component: string): string | undefined {
  const stemOf = (url: string) => /([^/]+?)(\/index)?\.[jt]sx(\?|$)/.exec(url)?.[1]?.replaceAll("-", "");
  const loaded = performance.getEntriesByType("resource").map(({ name }) => name);
  return loaded.find((url) => stemOf(url)?.toLowerCase() === component.toLowerCase());
}

function fromVue(instance: VueInstance | undefined): Maker[] {
  if (!instance) return [];
  const { __file, __name, name } = instance.type;
  return [{ files: [__file], component: name ?? __name }, ...fromVue(instance.parent)];
}

function distinct(values: unknown[]): string[] {
  return [...new Set(values)].filter((value): value is string => typeof value === "string" && value !== "");
}
