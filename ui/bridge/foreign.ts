// Sets values in pages that were made in other tools, which know nothing of `dc_set_props`.

import { isRecord, TOUCH } from "./protocol";

type Values = Record<string, unknown>;

/** The little of React's internals that is used. They have had this shape since hooks came in. */
type Fiber = { child?: Fiber; sibling?: Fiber; memoizedState?: Hook; stateNode?: { current?: Fiber } };
type Hook = { memoizedState?: unknown; next?: Hook; queue?: Queue };
type Update = (state: Values) => Values;
type Queue = {
  dispatch?: (update: Update) => void;
  lastRenderedReducer?: (state: Values, update: Update) => unknown;
};

declare global {
  interface Window {
    __dcSetProps?: (component: unknown, props: Values) => void;
    __dcRootName?: () => unknown;
  }
}

/**
 * An EDITMODE page has no setter for its host, but most copy their block into React state. This merges `edits`
 * into each state that has all of the block's keys, and tells whether there was one.
 */
export function editState(keys: string[], edits: Values): boolean {
  let isFound = false;
  for (const { memoizedState: state, queue } of hooks()) {
    const isBlock = isRecord(state) && keys.length > 0 && keys.every((key) => key in state);
    if (!isBlock || !queue?.dispatch || !takesUpdates(queue, state)) continue;
    queue.dispatch((old) => ({ ...old, ...edits }));
    isFound = true;
  }
  return isFound;
}

/** Each call replaces the one before it. Before the runtime has started, it does nothing. */
export function setComponentProps(props: Values) {
  window.__dcSetProps?.(window.__dcRootName?.(), props);
}

export function setRootProperties(properties: Values) {
  for (const [property, value] of Object.entries(properties))
    document.documentElement.style.setProperty(property, String(typeof value === "boolean" ? +value : value));
}

/** Lets the window tell what the person does in the page's own panel from what the page does by itself. */
export function reportTouches() {
  // A page's `var parent` replaces the global, so it is read before the page runs.
  const app = window.parent;
  for (const type of ["pointerdown", "keydown"])
    addEventListener(type, (event) => event.isTrusted && app.postMessage(TOUCH, "*"), true);
}

/** `useState` calls an update. A reducer of the page's own would ignore it, or throw and take the page down. */
function takesUpdates({ lastRenderedReducer: reduce }: Queue, state: Values): boolean {
  const probe = {};
  try {
    return reduce?.(state, () => probe) === probe;
  } catch {
    return false;
  }
}

function* hooks(): Generator<Hook> {
  const pending = Array.from(document.querySelectorAll("body, body > *, body > * > *, #root"), rootOf);
  while (pending.length > 0) {
    const fiber = pending.pop();
    if (!fiber) continue;
    for (let hook = fiber.memoizedState; hook?.queue !== undefined; hook = hook.next) yield hook;
    pending.push(fiber.sibling, fiber.child);
  }
}

function rootOf(element: Element): Fiber | undefined {
  const key = Object.keys(element).find((key) => key.startsWith("__reactContainer$"));
  return key ? (Reflect.get(element, key) as Fiber | null)?.stateNode?.current : undefined;
}
