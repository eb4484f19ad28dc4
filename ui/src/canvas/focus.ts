/** The window gets `blur` both when another app takes the keyboard and when a frame inside it does. */
let isBlurred = false;
window.addEventListener("blur", () => (isBlurred = true));
window.addEventListener("focus", () => (isBlurred = false));

/** Whether keys go to the preview. WebKit leaves `activeElement` behind when a script moves the focus there. */
export function previewHasFocus(): boolean {
  return document.activeElement instanceof HTMLIFrameElement || (isBlurred && document.hasFocus());
}
