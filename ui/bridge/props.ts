import type { KnobValue } from "../src/backend/types";
import { isRecord } from "./protocol";

type Props = Record<string, unknown>;

declare global {
  interface Window {
    props?: Props;
    dc_on_props_changed?: unknown;
  }
}

/** The page's side of the contract: `dc_set_props`, `window.props` and the two ways to hear of a change. */
export function pageProps(page: Window, onDeclarationsChanged: () => void) {
  const props: Props = {};
  const declarations = new Map<string, { json: string; value: unknown }>();
  /** Values that differ from the page's own. They may arrive before the page declares their knobs. */
  const overrides = new Map<string, KnobValue>();
  let reportIsDue = false;

  function declare(schema: unknown): Props {
    page.props = props;
    for (const [name, entry] of Object.entries(isRecord(schema) ? schema : {})) {
      const value = isRecord(entry) ? entry.value : undefined;
      const json = toJson(entry);
      const known = declarations.get(name);
      if (known?.json === json) continue;
      declarations.set(name, { json, value });
      props[name] = overrides.get(name) ?? value;
      // A page whose markup already shows its defaults may only ever react to changes.
      if (!known && props[name] !== value) queueMicrotask(() => announce(name));
      reportSoon();
    }
    return props;
  }

  function set(name: string, value: KnobValue) {
    if (isDefault(name, value)) overrides.delete(name);
    else overrides.set(name, value);
    if (!declarations.has(name) || props[name] === value) return;
    props[name] = value;
    announce(name);
  }

  function isDefault(name: string, value: KnobValue): boolean {
    return declarations.get(name)?.value === value;
  }

  function announce(name: string) {
    // The script that listens may come later in the page than the one that declares.
    if (page.document.readyState === "loading") {
      page.document.addEventListener("DOMContentLoaded", () => setTimeout(() => announce(name)), {
        once: true,
      });
      return;
    }
    try {
      if (typeof page.dc_on_props_changed === "function") page.dc_on_props_changed(props);
    } catch (error) {
      // The page's mistake belongs in its console, and must not stop the other listeners or knobs.
      page.reportError(error);
    }
    // Fired at the document and bubbling, it reaches listeners on the document and on the window.
    const detail = { name, value: props[name], props };
    page.document.dispatchEvent(new CustomEvent("dc:propschange", { detail, bubbles: true }));
  }

  function reportSoon() {
    if (reportIsDue) return;
    reportIsDue = true;
    setTimeout(() => {
      reportIsDue = false;
      onDeclarationsChanged();
    });
  }

  function declarationsAsJson(): string {
    return `{${Array.from(declarations, ([name, { json }]) => `${JSON.stringify(name)}:${json}`).join(",")}}`;
  }

  return { declare, set, isDefault, declarationsAsJson, hasDeclarations: () => declarations.size > 0 };
}

/** An entry that JSON cannot hold becomes `null`, which the engine reports without hiding the others. */
function toJson(entry: unknown): string {
  try {
    return JSON.stringify(entry) ?? "null";
  } catch {
    return "null";
  }
}
