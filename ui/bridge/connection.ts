import { type FromPage, GREETING, isToPage, type ToPage } from "./protocol";

/**
 * Asks the window for a private line, and returns the function that sends on it. What is sent before
 * `onConnect` is dropped.
 *
 * This listener is the frame's first and stops the answer, so the page's own listeners never get the port.
 * A page that rewrites the built-in prototypes could still take it, so the window trusts nothing that it hears.
 */
export function connect(onMessage: (message: ToPage) => void, onConnect: () => void) {
  // A page's `var parent` replaces the global, so it is read before the page runs.
  const app = window.parent;
  const appOrigin = location.ancestorOrigins[0];
  let post: ((message: FromPage) => void) | undefined;

  addEventListener(
    "message",
    (event) => {
      if (event.source !== app || event.origin !== appOrigin || event.data !== GREETING) return;
      event.stopImmediatePropagation();
      const [port] = event.ports;
      if (!port) return;
      port.onmessage = ({ data }) => isToPage(data) && onMessage(data);
      post = port.postMessage.bind(port);
      onConnect();
    },
    true,
  );
  app.postMessage(GREETING, "*");
  return (message: FromPage) => post?.(message);
}
