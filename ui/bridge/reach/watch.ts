import type { Reach, TokenQuery } from "../protocol";
import { measure } from "./measure";

/** Changes come in bursts, as while the window is resized. */
const REST_MS = 150;

/** Returns the function that asks about tokens. They are measured again when another theme or breakpoint may hold. */
export function reachWatcher(onMeasured: (reaches: Reach[]) => void) {
  let tokens: TokenQuery[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const report = () => tokens.length > 0 && document.readyState !== "loading" && onMeasured(measure(tokens));
  const reportSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(report, REST_MS);
  };
  // A page that scrolls or animates may write its root's `style` all the time.
  const observer = new MutationObserver(
    (changes) => changes.some((it) => it.attributeName !== "style") && reportSoon(),
  );

  document.addEventListener("DOMContentLoaded", () => {
    for (const root of [document.documentElement, document.body])
      if (root) observer.observe(root, { attributes: true });
    report();
  });
  document.addEventListener(
    "load",
    ({ target }) => (target instanceof HTMLLinkElement || target instanceof HTMLStyleElement) && reportSoon(),
    true,
  );
  addEventListener("load", reportSoon);
  addEventListener("resize", reportSoon);
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", reportSoon);

  return (asked: TokenQuery[]) => {
    tokens = asked;
    report();
  };
}
