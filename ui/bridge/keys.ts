// The keys that mean the same wherever the focus is, in the window or in the page.

export const SHORTCUTS = ["undo", "redo", "save", "chat", "pick"] as const;
export type Shortcut = (typeof SHORTCUTS)[number];

type Keys = Pick<KeyboardEvent, "key" | "ctrlKey" | "metaKey" | "shiftKey" | "altKey" | "repeat">;

/** While the person types, undo and redo belong to the text field. */
export function shortcutFor(keys: Keys, typing: boolean): Shortcut | null {
  // A held key must not run back through the whole history.
  if (!(keys.ctrlKey || keys.metaKey) || keys.altKey || keys.repeat) return null;
  const key = keys.key.toLowerCase();
  if (key === "s" && !keys.shiftKey) return "save";
  if (key === "l" && !keys.shiftKey) return "chat";
  if (key === "c" && keys.shiftKey) return "pick";
  if (key === "z" && !typing) return keys.shiftKey ? "redo" : "undo";
  return null;
}

const INPUTS_WITHOUT_TEXT = [
  "button",
  "checkbox",
  "color",
  "file",
  "image",
  "radio",
  "range",
  "reset",
  "submit",
];

/** The text field that has the focus, inside a web component too. */
export function focusedTextField(): Element | null {
  let element = document.activeElement;
  while (element?.shadowRoot?.activeElement) element = element.shadowRoot.activeElement;
  const takesText =
    element instanceof HTMLInputElement
      ? !INPUTS_WITHOUT_TEXT.includes(element.type)
      : element instanceof HTMLTextAreaElement ||
        (element instanceof HTMLElement && element.isContentEditable);
  return takesText ? element : null;
}
