// Collects what a browser's console would show in red.

import { watchHotUpdates } from "./hot";
import { isRecord, LONGEST_ERROR, MOST_ERRORS, type PageError } from "./protocol";

/** A page that throws on every frame is reported a few times a second. */
const BATCH_MS = 200;

/** Returns the function that reports at once, for the errors that came before anyone listened. */
export function watchErrors(onChange: (errors: PageError[]) => void) {
  const errors = new Map<string, PageError>();
  let isDue = false;

  function report() {
    isDue = false;
    onChange([...errors.values()]);
  }

  function reportSoon() {
    if (!isDue) setTimeout(report, BATCH_MS);
    isDue = true;
  }

  function add(text: string, source = "") {
    const [message, place] = [text.slice(0, LONGEST_ERROR), source.slice(0, LONGEST_ERROR)];
    const times = errors.get(message + place)?.times ?? 0;
    if (times === 0 && errors.size >= MOST_ERRORS) return;
    errors.set(message + place, { message, place, times: times + 1 });
    reportSoon();
  }

  addEventListener(
    "error",
    (event) => {
      const failure = loadFailureOf(event.target);
      if (failure) add(failure);
      else if (event instanceof ErrorEvent)
        add(event.message, event.filename && `${shortened(event.filename)}:${event.lineno}`);
    },
    true,
  );
  addEventListener("unhandledrejection", ({ reason }) =>
    add(`Unhandled rejection: ${describe(reason)}`, placeOf(reason)),
  );
  console.error = new Proxy(console.error, {
    apply(log, self, values: unknown[]) {
      add(formatted(values), values.map(placeOf).find(Boolean));
      Reflect.apply(log, self, values);
    },
  });

  // A file that was missing may be swapped in later. An element's `load` goes no higher than the document.
  document.addEventListener(
    "load",
    ({ target }) => errors.size > 0 && errors.delete(loadFailureOf(target) ?? "") && reportSoon(),
    true,
  );
  watchHotUpdates(() => {
    errors.clear();
    reportSoon();
  }, add);
  return report;
}

/** Puts the values into the first one's placeholders, as a console does. */
export function formatted([first, ...rest]: unknown[]): string {
  const fill = (mark: string) => {
    if (rest.length === 0) return mark;
    const value = rest.shift();
    return mark === "%c" ? "" : describe(value);
  };
  const start = typeof first === "string" ? first.replace(/%[sdifoOc]/g, fill) : describe(first);
  return [start, ...rest.map(describe)].join(" ");
}

function describe(value: unknown): string {
  try {
    return typeof value === "object" && !(value instanceof Error) ? JSON.stringify(value) : String(value);
  } catch {
    // It refers to itself, or has a getter that throws. Logging must not fail for that.
    return "[object]";
  }
}

function placeOf(thrown: unknown): string {
  if (!(thrown instanceof Error) || !isRecord(thrown) || typeof thrown.sourceURL !== "string") return "";
  return `${shortened(thrown.sourceURL)}:${thrown.line}`;
}

export function loadFailureOf(target: EventTarget | null): string | undefined {
  if (!(target instanceof Element)) return;
  const address =
    Reflect.get(target, "currentSrc") || target.getAttribute("src") || target.getAttribute("href");
  return address ? `Could not load ${shortened(address)}` : undefined;
}

/** Without the query, in which dev servers put the time, and without the page's own origin. */
function shortened(address: string): string {
  if (!URL.canParse(address, document.baseURI)) return address;
  const { origin, pathname, href } = new URL(address, document.baseURI);
  return origin === location.origin ? pathname : href;
}
