// Whether a script might still make something of a knob, once a person uses the page.

import type { pageProps } from "../props";

const USE =
  /^(click|dblclick|pointer|mouse|touch|key|wheel|scroll|focus|input|change|submit|drag|toggle|hashchange|popstate)/;

export function watchListeners(props: ReturnType<typeof pageProps> | undefined) {
  const heard = new Set<string>();
  const read = new Set<string>();

  EventTarget.prototype.addEventListener = new Proxy(EventTarget.prototype.addEventListener, {
    apply(listen, target, given) {
      heard.add(String(given[0]));
      return Reflect.apply(listen, target, given);
    },
  });
  if (props) {
    const { declare } = props;
    props.declare = (schema) => {
      const values = declare(schema);
      for (const name of Object.keys(values)) noteReads(values, name);
      return values;
    };
  }

  function noteReads(values: Record<string, unknown>, name: string) {
    if (Object.getOwnPropertyDescriptor(values, name)?.get) return;
    let value = values[name];
    Object.defineProperty(values, name, {
      get() {
        read.add(name);
        return value;
      },
      set: (next) => (value = next),
    });
  }

  function hasHandler(target: object): boolean {
    for (const key in target)
      if (key.startsWith("on") && USE.test(key.slice(2)) && Reflect.get(target, key)) return true;
    return false;
  }

  return (name: string) => ({
    hearsKnobs: heard.has("dc:propschange") || typeof window.dc_on_props_changed === "function",
    hearsPeople:
      [...heard].some((type) => USE.test(type)) ||
      [window, document, ...document.querySelectorAll("body, button, a, form, input, [onclick]")].some(
        hasHandler,
      ),
    wasRead: read.has(name),
  });
}
