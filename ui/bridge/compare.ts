import { focusedTextField } from "./keys";

export const COMPARE_KEY = "\\";

/** Tells when the key that shows the saved look goes down and comes up. Returns the function that stops it. */
export function watchCompareKey(onChange: (isHeld: boolean) => void) {
  const watching = new AbortController();
  const options = { capture: true, signal: watching.signal };
  // Many layouts need several keys for a backslash, so the key in its usual place counts too.
  const isOurs = (event: KeyboardEvent) => event.key === COMPARE_KEY || event.code === "Backslash";
  let isHeld = false;

  function press(event: KeyboardEvent) {
    const field = focusedTextField();
    // A field for a number has no use for the key, and is where the focus is after typing a value.
    if (!isOurs(event) || event.metaKey || (field && field.getAttribute("inputmode") !== "decimal")) return;
    // WebKit would type it into the field that last had the caret, even after a button took the focus.
    event.preventDefault();
    if (!event.repeat) hold(true);
  }

  function hold(isDown: boolean) {
    isHeld = isDown;
    onChange(isDown);
  }

  addEventListener("keydown", press, options);
  // It may have gone down in the document before this one.
  addEventListener("keyup", (event) => isOurs(event) && hold(false), options);
  // A key that comes up elsewhere is never heard.
  addEventListener("blur", (event) => event.target === window && isHeld && hold(false), options);
  return () => watching.abort();
}
