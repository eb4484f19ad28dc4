import { cssDriver } from "./css";
import { pageProps } from "./props";
import type { Setting } from "./protocol";

/** Gives the page `dc_set_props`, and returns what turns its knobs. */
export function offerKnobs(onDeclarationsChanged: () => void) {
  const props = pageProps(window, onDeclarationsChanged);
  const css = cssDriver();

  // With no setter to speak of, even a page that assigns its fallback unconditionally keeps its knobs.
  Object.defineProperty(window, "dc_set_props", { configurable: true, get: () => props.declare, set() {} });

  function turn(settings: Setting[]) {
    for (const { name, value, css: binding, isSavedToken } of settings) {
      if (binding && isSavedToken) css.restore(name, binding, String(value));
      else if (binding) css.drive(name, binding, value, props.isDefault(name, value));
      else css.release(name);
      props.set(name, value);
    }
  }

  return { props, css, turn };
}
