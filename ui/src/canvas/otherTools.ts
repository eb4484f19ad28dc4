// What pages from other tools post to their host, and the panel of their own that some of them have.

import { create } from "zustand";
import { GREETING, isRecord, TOUCH } from "../../bridge/protocol";

export type OtherToolListener = {
  /** The person changed these keys in the page's own panel. They are not trusted. */
  onPanelEdits: (edits: Record<string, unknown>) => void;
  onComponentStarted: () => void;
};

const NO_PANEL = { isOffered: false, isShown: false };
export const useOwnPanel = create(() => NO_PANEL);

let post: ((type: string) => void) | undefined;
/** The person last pressed something in this document. The focus cannot tell: a colour dialog takes it away. */
let isInPage = false;

/** Returns the function that stops listening. */
export function hearOtherTools(frame: HTMLIFrameElement, origin: string, listener: OtherToolListener) {
  function hear({ source, origin: sender, data }: MessageEvent) {
    if (source !== frame.contentWindow || sender !== origin) return;
    // The bridge greets before any script of a new document runs.
    if (data === GREETING) {
      isInPage = false;
      return useOwnPanel.setState({ isOffered: false });
    }
    if (data === TOUCH) isInPage = true;
    if (!isRecord(data)) return;
    switch (data.type) {
      case "__edit_mode_available":
        useOwnPanel.setState({ isOffered: true });
        return useOwnPanel.getState().isShown && showOwnPanel(true);
      case "__edit_mode_dismissed":
        return useOwnPanel.getState().isShown && showOwnPanel(false);
      case "__edit_mode_set_keys":
        // Some pages report values as they load or as Fettle sets them, which must not replace the person's drafts.
        return isRecord(data.edits) && isInPage && listener.onPanelEdits(data.edits);
      case "__dc_booted":
        return listener.onComponentStarted();
    }
  }

  post = (type) => frame.contentWindow?.postMessage({ type }, origin);
  const hearing = new AbortController();
  const { signal } = hearing;
  window.addEventListener("message", hear, { signal });
  for (const type of ["pointerdown", "keydown"])
    window.addEventListener(type, () => (isInPage = false), { capture: true, signal });
  return () => {
    hearing.abort();
    post = undefined;
    useOwnPanel.setState(NO_PANEL);
  };
}

export function showOwnPanel(isShown: boolean) {
  useOwnPanel.setState({ isShown });
  post?.(isShown ? "__activate_edit_mode" : "__deactivate_edit_mode");
}
