// Joins the subjects: what the backend, the page and the keyboard say goes to whoever it concerns.

import { watchCompareKey } from "../../bridge/compare";
import { focusedTextField, type Shortcut, shortcutFor } from "../../bridge/keys";
import { backend } from "../backend/commands";
import type { Notice, RunId, RunRecord } from "../backend/types";
import { followFiles, goToPage, type PreviewListener, usePreview } from "../canvas/store";
import { openChat, useChatCall } from "../chat/draft";
import { attachPictures } from "../chat/pictures";
import { followLatestChat, followTurn } from "../chat/store";
import { closeBeforeAfter, dismissRefusal, historyChanged, reverse, reverseAction } from "../history/store";
import { outcomeOf } from "../jobs/overview";
import { updateRuns, useRuns, watchRuns } from "../jobs/runs";
import { readInstallation, setInstallation } from "../packages/store";
import { keepPick, takePickNews, togglePicking, unpickOnLeaving } from "../pick/store";
import { loadProject, refuse, setProject } from "../projects/store";
import { dismissToast, showToast } from "../toast/store";
import {
  driveComponent,
  driveForeignPages,
  followDocument,
  reloadSoon,
  takePanelEdits,
} from "../tweaks/foreign";
import {
  compare,
  followDeclarations,
  followPage,
  markFresh,
  readKnobs,
  save,
  setTweaksOpen,
} from "../tweaks/store";
import { followAccent, takePaints } from "../tweaks/tokens/accent";
import { followTokens, takeMeasures } from "../tweaks/tokens/store";
import { isOpen, optionsOf } from "../variants/sets";
import { closeComparison, openComparison, refreshComparison } from "../variants/store";
import { isChatOpen, isChatShown, showRun, showTab } from "./store";

export function connectToBackend() {
  // Subscribing comes first, so that nothing can happen unheard after the state has been read.
  backend.subscribe(receive).then(loadProject).catch(refuse);
  backend.followDrops((bytes) => attachPictures([new Blob([bytes])])).catch(refuse);
  useChatCall.subscribe(({ isCalled }) => isCalled && showTab("chat"));
}

export const previewListener: PreviewListener = {
  onArrived(page) {
    followPage(page);
    followDocument();
    keepPick();
  },
  onUnedited: reloadSoon,
  onPanelEdits: takePanelEdits,
  onComponentStarted: driveComponent,
  onCompare: compare,
  onDeclared: followDeclarations,
  onMeasured: takeMeasures,
  onSurveyed: takePaints,
  onPickNews(news) {
    const isChosen = takePickNews(news);
    // Whoever is in the chat has picked the element for a message.
    if (isChosen && isChatOpen()) openChat();
    else if (isChosen) setTweaksOpen(true);
  },
  onShortcut: perform,
};

/** Starts what an open project needs. Returns the function that clears it all away. */
export function enterProject(root: string) {
  const stopWatching = watchRuns({
    root,
    onQueued: followTurn,
    onApplied: announceResult,
  });
  followLatestChat();
  readInstallation();
  const stopDriving = driveForeignPages();
  const stopComparing = watchCompareKey(compare);
  window.addEventListener("keydown", pressKey);
  const stopMeasuring = followTokens();
  const stopPicking = unpickOnLeaving();
  const stopSurveying = followAccent();
  return () => {
    window.removeEventListener("keydown", pressKey);
    stopWatching();
    stopDriving();
    stopComparing();
    followPage(null);
    stopMeasuring();
    stopSurveying();
    stopPicking();
    closeComparison();
    markFresh([]);
    dismissRefusal();
    closeBeforeAfter();
    dismissToast();
  };
}

function receive(notice: Notice) {
  switch (notice.type) {
    case "project":
      return setProject(notice.project);
    case "runs":
      return updateRuns(notice.runs);
    case "show_run":
      return turnTo(notice.id);
    case "history":
      historyChanged();
      return readKnobs();
    case "outdated":
      return usePreview.setState({ isReloadOffered: true });
    case "installation":
      return setInstallation(notice.installation);
    case "files":
      followFiles(notice);
      if (notice.reload || notice.stylesheets.length > 0) refreshComparison();
      return readKnobs();
  }
}

/** The tray takes a set of variants for one job. */
function turnTo(id: RunId) {
  const { runs } = useRuns.getState();
  const run = runs.get(id);
  if (run?.spec.variant && isOpen(optionsOf(run, runs.values()))) openComparison(id);
  else showRun(id);
}

function pressKey(event: KeyboardEvent) {
  const shortcut = shortcutFor(event, focusedTextField() !== null);
  if (!shortcut || document.querySelector(".dialog")) return;
  event.preventDefault();
  perform(shortcut);
}

function perform(shortcut: Shortcut) {
  if (shortcut === "save") save();
  else if (shortcut === "pick") togglePicking();
  else if (shortcut === "chat") openChat();
  else reverse(shortcut, null);
}

function announceResult(run: RunRecord) {
  markFresh(run.added_knobs);
  if (isChatShown(run.spec.chat)) return;
  const actions = [{ label: "View", run: () => viewResult(run) }, reverseAction("undo", run.id)];
  showToast({ kind: "done", text: outcomeOf(run), actions });
}

function viewResult({ id, spec, added_knobs }: RunRecord) {
  if (spec.page && spec.page !== usePreview.getState().page) goToPage(spec.page);
  if (added_knobs.length > 0) {
    setTweaksOpen(true);
    markFresh(added_knobs);
  }
  showRun(id);
}
