// Handlers that Radix's dialogs and popovers share.

/** The focus starts on the panel: a text field would keep Ctrl+Z to itself, and a button would wear a ring. */
export function focusPanel(event: Event) {
  event.preventDefault();
  if (event.target instanceof HTMLElement) event.target.focus();
}

/** An Escape that takes typing back does not also close the panel. */
export function leaveEscapeToField(event: KeyboardEvent) {
  if (event.target instanceof HTMLElement && event.target.dataset.takesEscape) event.preventDefault();
}
