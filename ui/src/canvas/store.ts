// The preview: which page it shows, and keeping that page in step with its files.

import { create } from "zustand";
import type { Shortcut } from "../../bridge/keys";
import type {
  FromPage,
  Move,
  PageError,
  PickNews,
  Reach,
  ScrollOffset,
  Setting,
  ToPage,
} from "../../bridge/protocol";
import { backend } from "../backend/commands";
import type { ProjectPath } from "../backend/types";
import { useProject } from "../projects/store";
import { showError } from "../toast/store";

import { previewHasFocus } from "./focus";
import { type Line, openLine } from "./line";
import { hearOtherTools, type OtherToolListener } from "./otherTools";
import { extended, NO_TRAIL, type Trail } from "./trail";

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
  /** The page at `address` froze the window, and the frame is empty until the person asks for a page. */
  isStuck: boolean;
  trail: Trail;
  errors: PageError[];
};

export type PreviewListener = OtherToolListener & {
  onUnedited: () => void;
  onCompare: (isHeld: boolean) => void;
  onArrived: (page: ProjectPath | null) => void;
  onDeclared: (json: string) => void;
  onMeasured: (reaches: Reach[]) => void;
  onSurveyed: (paints: string[]) => void;
  onPickNews: (news: PickNews) => void;
  onShortcut: (shortcut: Shortcut) => void;
};

const NOTHING_SHOWN: PreviewState = {
  address: null,
  page: null,
  isReloadOffered: false,
  isAstray: false,
  isStuck: false,
  trail: NO_TRAIL,
  errors: [],
};
export const usePreview = create(() => NOTHING_SHOWN);

let attached: { frame: HTMLIFrameElement; origin: string; line: Line } | undefined;
/** How far each address was scrolled when its document went. */
const departures = new Map<string, ScrollOffset[]>();
let scrolledTo: ScrollOffset[] = [];
/** Names the frame's document in the trail. */
let documentId = "";
/** What the next document does to the trail, where the window knows better than the document. */
let expected: Move | undefined;
/** Between a reload's start and the new document's greeting, nobody hears a message. */
let transit: "none" | "loading" | "outdated" = "none";
let silence: number | undefined;
let finding = Promise.resolve();
/** The listener has yet to hear of the frame's document. */
let isUnannounced = false;

/** Shows the open project's first page in the frame. Returns the function that lets go of it. */
export function attachPreview(frame: HTMLIFrameElement, listener: PreviewListener) {
  const { project } = useProject.getState();
  if (!project) return;
  const line = openLine(frame, project.origin, (message) => receive(message, listener));
  const stopHearing = hearOtherTools(frame, project.origin, listener);
  attached = { frame, origin: project.origin, line };
  frame.onload = () => {
    // The empty document that a frame starts with has no bridge.
    if (!frame.src) return;
    clearTimeout(silence);
    silence = setTimeout(() => usePreview.setState({ isAstray: true }), ANSWER_MS);
    line.send({ type: "report" });
  };
  backend.stuckAddress().then((stuck) => {
    if (attached?.line !== line || frame.src) return;
    if (stuck) showStuck(stuck, listener);
    else if (project.address) goTo(project.address);
  }, showError);
  return () => {
    line.close();
    stopHearing();
    clearTimeout(silence);
    attached = expected = undefined;
    transit = "none";
    departures.clear();
    usePreview.setState(NOTHING_SHOWN);
  };
}

export function goTo(address: string) {
  if (!attached) return;
  usePreview.setState(({ trail }) => ({ trail: extended(trail, { address, document: null }, "push") }));
  load(address, "replace");
}

/** Goes back or forward. A single-page app keeps its state. */
export function retrace(by: -1 | 1) {
  const { stops, place } = usePreview.getState().trail;
  const stop = stops[place + by];
  if (!stop) return;
  usePreview.setState({ trail: { stops, place: place + by } });
  if (stop.document === documentId && transit === "none") sendToPage({ type: "traverse", by });
  else load(stop.address, "reload");
}

/** The trail has the address already. After a `"reload"`, the page is scrolled to where it was. */
function load(address: string, move: "replace" | "reload") {
  if (!attached) return;
  const { address: shown, isStuck, isAstray } = usePreview.getState();
  if (isStuck) backend.forgetStuck().catch(showError);
  const [path, anchor] = address.split("#");
  // Going to an anchor brings no new document to wait for.
  if (anchor === undefined || path !== shown?.split("#")[0] || isStuck || isAstray) transit = "loading";
  expected = move;
  attached.frame.src = attached.origin + address;
  usePreview.setState({ address, isReloadOffered: false, isAstray: false, isStuck: false });
}

/** Its knobs are still offered, since a draft may be what sends it into the loop. */
function showStuck(address: string, listener: PreviewListener) {
  usePreview.setState({
    address,
    isStuck: true,
    trail: extended(NO_TRAIL, { address, document: null }, "push"),
  });
  findSource(address, listener, true);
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
  const { address, isAstray, isStuck } = usePreview.getState();
  if (address && (isAstray || isStuck || transit !== "none")) return load(address, "reload");
  // Were this left to the document's answer, a second reload could be sent to one that is already leaving.
  if (address) transit = "loading";
  sendToPage({ type: "reload", unlessTyping: false });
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

export function previewOffsets(): ScrollOffset[] {
  return scrolledTo;
}

/** Another frame has added to the history that all frames share, so from now on going back loads the page. */
export function distrustHistory() {
  documentId = crypto.randomUUID();
}

export function declineReload() {
  usePreview.setState({ isReloadOffered: false });
}

function followLink(url: string) {
  // A link that spells out the server's own port still leads to one of the project's pages.
  const serving = useProject.getState().project?.serving;
  const own = serving?.type === "ready" && serving.url;
  if (own && url.startsWith(`${own}/`)) return goTo(url.slice(own.length));
  // A page must not open the browser by itself, only in answer to the person's click.
  if (navigator.userActivation.isActive) backend.openInBrowser(url).catch(showError);
}

function receive(message: FromPage, listener: PreviewListener) {
  switch (message.type) {
    case "arrived":
      return arrive(message.address, message.move, listener);
    case "moved":
      return moveWithin(message.address, message.move, listener);
    case "leaving":
      if (message.offsets.length > 0) departures.set(message.address, message.offsets);
      // A page that sends the person on by itself would do so again each time that they went back to it.
      if (!message.wasUsed) expected ??= "replace";
      return;
    case "scrolled":
      scrolledTo = message.offsets;
      return;
    case "errors":
      return usePreview.setState({ errors: message.errors });
    case "declared":
      clearTimeout(silence);
      usePreview.setState({ isAstray: false });
      return listener.onDeclared(message.json);
    case "reloading":
      transit = "loading";
      expected = "reload";
      return;
    case "unedited":
      return listener.onUnedited();
    case "compare":
      return listener.onCompare(message.isHeld && previewHasFocus());
    case "typing":
      return usePreview.setState({ isReloadOffered: true });
    case "measured":
      return listener.onMeasured(message.reaches);
    case "outlined":
    case "picked":
      return listener.onPickNews(message);
    case "surveyed":
      return listener.onSurveyed(message.paints);
    case "link":
      return followLink(message.address);
    case "shortcut":
      // Keys can only be pressed in a page that has the focus.
      if (previewHasFocus()) listener.onShortcut(message.shortcut);
  }
}

function arrive(address: string, move: Move, listener: PreviewListener) {
  clearTimeout(silence);
  scrolledTo = [];
  const offsets = departures.get(address);
  const { stops, place } = usePreview.getState().trail;
  // Where one load overtakes another, the second is an ordinary visit to the address that is already shown.
  const isRepeat =
    expected === "replace" && stops[place]?.address === address && stops[place].document !== null;
  if (offsets && (expected === "reload" || move !== "push" || isRepeat))
    sendToPage({ type: "scroll", offsets });
  else departures.delete(address);
  if (transit === "outdated") return sendToPage({ type: "reload", unlessTyping: false });
  transit = "none";
  documentId = crypto.randomUUID();
  usePreview.setState({ isReloadOffered: false, isAstray: false, errors: [] });
  record(address, move === "traverse" ? move : (expected ?? move));
  findSource(address, listener, true);
}

function moveWithin(address: string, move: Move, listener: PreviewListener) {
  // A load of an address with an anchor may only scroll the old document, which otherwise has no say any more.
  if (transit !== "none") {
    const isInsteadOfLoad = move === "traverse" && address === usePreview.getState().address;
    if (isInsteadOfLoad) sendToPage({ type: "reload", unlessTyping: false });
    return;
  }
  record(address, move);
  findSource(address, listener, false);
}

function record(address: string, move: Move) {
  expected = undefined;
  usePreview.setState(({ trail }) => ({
    address,
    trail: extended(trail, { address, document: documentId }, move),
  }));
}

/** One question is asked at a time, so the engine ends on the last address however fast a page moves. */
function findSource(address: string, listener: PreviewListener, isNewDocument: boolean) {
  isUnannounced ||= isNewDocument;
  const isCurrent = () => usePreview.getState().address === address;
  finding = finding
    .then(async () => {
      if (!isCurrent()) return;
      const { page } = await backend.arrive(address);
      if (!isCurrent()) return;
      const isOtherPage = page !== usePreview.getState().page;
      usePreview.setState({ page });
      if (isUnannounced || isOtherPage) listener.onArrived(page);
      isUnannounced = false;
      // What the document declared while its source was being found was taken for the last page's.
      if (isOtherPage) sendToPage({ type: "report" });
    })
    .catch(showError);
}
