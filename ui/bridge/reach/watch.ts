import type { Reach, TokenQuery } from "../protocol";
import { measure } from "./measure";

/** Changes come in bursts, as while the window is resized. */
const REST_MS = 150;
/** A page that waits this long for a script, often another site's, is measured as far as it has come. */
const PATIENCE_MS = 400;
/** A page that gains this many times its elements has been drawn by a script. */
const GROWTH = 1.25;

/** Returns the function that asks about tokens. They are measured again when another theme or breakpoint may hold. */
export function reachWatcher(onMeasured: (reaches: Reach[]) => void) {
  let tokens: TokenQuery[] = [];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const elements = document.getElementsByTagName("*");
  let knownElements = 0;

  function report() {
    clearTimeout(timer);
    if (tokens.length === 0) return;
    if (!document.body && document.readyState === "loading") return reportAfter(PATIENCE_MS);
    knownElements = elements.length;
    onMeasured(measure(tokens));
  }

  function reportAfter(delay: number) {
    clearTimeout(timer);
    timer = setTimeout(report, delay);
  }

  const reportSoon = () => reportAfter(REST_MS);
  const growth = new MutationObserver(() => {
    if (tokens.length === 0 || elements.length < knownElements * GROWTH) return;
    knownElements = elements.length;
    reportSoon();
  });
  // A page that scrolls or animates may write its root's `style` all the time.
  const observer = new MutationObserver(
    (changes) => changes.some((it) => it.attributeName !== "style") && reportSoon(),
  );

  document.addEventListener("DOMContentLoaded", () => {
    for (const root of [document.documentElement, document.body])
      if (root) observer.observe(root, { attributes: true });
    growth.observe(document, { childList: true, subtree: true });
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
    if (document.readyState === "loading") reportAfter(PATIENCE_MS);
    else report();
  };
}
