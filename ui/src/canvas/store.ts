// The preview: which page it shows, and keeping that page in step with its files.

import { create } from "zustand";
import type { Shortcut } from "../../bridge/keys";
import type { FromPage, Reach, ScrollOffset, Setting, ToPage } from "../../bridge/protocol";
import { backend } from "../backend/commands";
import type { ProjectPath } from "../backend/types";
import { useProject } from "../projects/store";
import { showError } from "../toast/store";

import { previewHasFocus } from "./focus";
import { type Line, openLine } from "./line";
import { hearOtherTools, type OtherToolListener } from "./otherTools";

/** How long a loaded document has to answer before it counts as something other than the project. */
const ANSWER_MS = 1000;

type PreviewState = {
  address: string | null;
  /** The source of what is at that address. */
  page: ProjectPath | null;
  /** The files changed while the person was typing in the page. */
  isReloadOffered: boolean;
  /** The frame shows something without a bridge, such as another site. */
  isAstray: boolean;
};

export type PreviewListener = OtherToolListener & {
  onUnedited: () => void;
  onCompare: (isHeld: boolean) => void;
  onArrived: (page: ProjectPath | null) => void;
  onDeclared: (json: string) => void;
  onMeasured: (reaches: Reach[]) => void;
  onSurveyed: (paints: string[]) => void;
  onShortcut: (shortcut: Shortcut) => void;
};

const NOTHING_SHOWN: PreviewState = { address: null, page: null, isReloadOffered: false, isAstray: false };
export const usePreview = create(() => NOTHING_SHOWN);

let attached: { frame: HTMLIFrameElement; origin: string; line: Line } | undefined;
/** Where the page was scrolled to when it was told to reload. */
let departure: { address: string | null; offsets: ScrollOffset[] } | undefined;
/** Between a reload's start and the new document's greeting, nobody hears a message. */
let transit: "none" | "loading" | "outdated" = "none";
let silence: number | undefined;

/** Shows the open project's first page in the frame. Returns the function that lets go of it. */
export function attachPreview(frame: HTMLIFrameElement, listener: PreviewListener) {
  const { project } = useProject.getState();
  if (!project) return;
  const line = openLine(frame, project.origin, (message) => receive(message, listener));
  const stopHearing = hearOtherTools(frame, project.origin, listener);
  attached = { frame, origin: project.origin, line };
  frame.onload = () => {
    clearTimeout(silence);
    silence = setTimeout(() => usePreview.setState({ isAstray: true }), ANSWER_MS);
    line.send({ type: "report" });
  };
  if (project.address) goTo(project.address);
  return () => {
    line.close();
    stopHearing();
    clearTimeout(silence);
    attached = departure = undefined;
    usePreview.setState(NOTHING_SHOWN);
  };
}

export function goTo(address: string) {
  if (!attached) return;
  transit = "loading";
  attached.frame.src = attached.origin + address;
  usePreview.setState({ address, isReloadOffered: false, isAstray: false });
}

export function goToPage(page: ProjectPath) {
  const route = useProject.getState().project?.routes.find((route) => route.page === page);
  if (route) goTo(route.address);
}

export function setInPage(settings: Setting[]) {
  attached?.line.send({ type: "set", settings });
}

export function sendToPage(message: ToPage) {
  attached?.line.send(message);
}

export function reloadPage() {
  const { address, isAstray } = usePreview.getState();
  if (address && (isAstray || transit !== "none")) goTo(address);
  else attached?.line.send({ type: "reload", unlessTyping: false });
}

export function followFiles({ reload, stylesheets }: { reload: boolean; stylesheets: ProjectPath[] }) {
  if (!attached) return;
  if (transit !== "none") {
    // The document on its way may have been read before this change.
    if (reload || stylesheets.length > 0) transit = "outdated";
    return;
  }
  if (stylesheets.length > 0) attached.line.send({ type: "swap", stylesheets });
  if (reload) attached.line.send({ type: "reload", unlessTyping: previewHasFocus() });
}

export function declineReload() {
  usePreview.setState({ isReloadOffered: false });
}

function receive(message: FromPage, listener: PreviewListener) {
  switch (message.type) {
    case "arrived":
      return arrive(message.address, listener);
    case "declared":
      clearTimeout(silence);
      usePreview.setState({ isAstray: false });
      return listener.onDeclared(message.json);
    case "reloading":
      transit = "loading";
      departure ??= { address: usePreview.getState().address, offsets: message.offsets };
      return;
    case "unedited":
      return listener.onUnedited();
    case "compare":
      return listener.onCompare(message.isHeld && previewHasFocus());
    case "typing":
      return usePreview.setState({ isReloadOffered: true });
    case "measured":
      return listener.onMeasured(message.reaches);
    case "surveyed":
      return listener.onSurveyed(message.paints);
    case "link":
      // A page must not open the browser by itself, only in answer to the person's click.
      if (navigator.userActivation.isActive) backend.openInBrowser(message.address).catch(showError);
      return;
    case "shortcut":
      // Keys can only be pressed in a page that has the focus.
      if (previewHasFocus()) listener.onShortcut(message.shortcut);
  }
}

function arrive(address: string, listener: PreviewListener) {
  clearTimeout(silence);
  if (transit === "outdated") return attached?.line.send({ type: "reload", unlessTyping: false });
  if (departure?.address === address) attached?.line.send({ type: "scroll", offsets: departure.offsets });
  transit = "none";
  departure = undefined;
  const { address: last, page: known } = usePreview.getState();
  usePreview.setState({ address, isReloadOffered: false, isAstray: false });
  backend.arrive(address).then(({ page }) => {
    if (usePreview.getState().address !== address) return;
    usePreview.setState({ page });
    listener.onArrived(page);
    // What the document declared while its source was being found was taken for the last page's.
    if (last !== address || known !== page) attached?.line.send({ type: "report" });
  }, showError);
}
