// The shown page's knobs. A turned value goes to the page at once, and to the backend once it rests.

import { create } from "zustand";
import type { Setting } from "../../bridge/protocol";
import { backend } from "../backend/commands";
import { asApiError } from "../backend/errors";
import type { ApiError, Knob, KnobValue, ProjectPath } from "../backend/types";
import { setInPage } from "../canvas/store";
import { count } from "../design/words";
import { reverseAction } from "../history/store";
import { showError, showToast } from "../toast/store";
import { isToken, tokenText } from "./tokens/text";

/** A knob that rests this long has settled, even where the hand is still on it. */
export const REST_MS = 200;
/** The popover stays open through the interface's reload after a stuck page. */
const OPEN_KEY = "tweaks-open";

type TweaksState = {
  page: ProjectPath | null;
  /** `null` until they have been read. */
  knobs: Knob[] | null;
  problems: ApiError[];
  /** The values that differ from the source, by name. */
  drafts: ReadonlyMap<string, KnobValue>;
  /** The names of knobs that a job has added and that the person has yet to see. */
  fresh: string[];
  isOpen: boolean;
  /** The page shows the saved values for the moment. */
  isComparing: boolean;
};

const NO_KNOBS = { knobs: null, problems: [], drafts: new Map(), isComparing: false };
export const useTweaks = create<TweaksState>(() => ({
  page: null,
  ...NO_KNOBS,
  fresh: [],
  isOpen: sessionStorage.getItem(OPEN_KEY) === "true",
}));

/** What the running page has declared, as JSON. */
let live: string | null = null;
/** Turns that the backend has yet to confirm. They outrank whatever it says in the meantime. */
const unconfirmed = new Map<string, { value: KnobValue; isSent: boolean }>();
let restTimer: ReturnType<typeof setTimeout> | undefined;
let lastInLine: Promise<unknown> = Promise.resolve();
let isReadDue = false;

/** Call this for every document that the preview loads, since each starts without the drafts. */
export function followPage(page: ProjectPath | null) {
  const { page: last, knobs, drafts } = useTweaks.getState();
  if (page === last) {
    setInPage(settingsOf(knobs?.filter((knob) => drafts.has(knob.name)) ?? []));
  } else {
    settle();
    unconfirmed.clear();
    live = null;
    useTweaks.setState({ page, ...NO_KNOBS });
  }
  readKnobs();
}

export function followDeclarations(json: string) {
  if (json === live) return;
  live = json;
  readKnobs();
}

export function readKnobs() {
  if (isReadDue) return;
  isReadDue = true;
  inTurn(async () => {
    isReadDue = false;
    const { page } = useTweaks.getState();
    if (!page) return;
    const { knobs, problems } = await askForKnobs(page);
    if (page !== useTweaks.getState().page) return;
    const drafts = new Map<string, KnobValue>();
    for (const knob of knobs) {
      const value = unconfirmed.get(knob.name)?.value ?? knob.draft ?? knob.value;
      if (value !== knob.value) drafts.set(knob.name, value);
    }
    const released = releasesOf(useTweaks.getState().knobs ?? [], knobs);
    useTweaks.setState({ knobs, problems, drafts });
    setInPage([...released, ...settingsOf(knobs)]);
  });
}

export function turn(knob: Knob, value: KnobValue) {
  compare(false);
  setInPage([settingOf(knob, value)]);
  const drafts = new Map(useTweaks.getState().drafts);
  if (value === knob.value) drafts.delete(knob.name);
  else drafts.set(knob.name, value);
  useTweaks.setState({ drafts });
  unconfirmed.set(knob.name, { value, isSent: false });
  clearTimeout(restTimer);
  restTimer = setTimeout(settle, REST_MS);
}

/** Makes drafts of the values that have been turned. */
export function settle() {
  clearTimeout(restTimer);
  const { page, drafts } = useTweaks.getState();
  for (const [name, pending] of unconfirmed) {
    if (!page || pending.isSent) continue;
    pending.isSent = true;
    inTurn(() => backend.setDraft(page, name, drafts.get(name) ?? null))
      .finally(() => unconfirmed.get(name) === pending && unconfirmed.delete(name))
      .catch(recover);
  }
}

export function resetAll() {
  const { page, knobs } = useTweaks.getState();
  if (!page || !knobs) return;
  unconfirmed.clear();
  useTweaks.setState({ drafts: new Map() });
  setInPage(settingsOf(knobs));
  return inTurn(() => backend.resetDrafts(page)).then(readKnobs, recover);
}

/** Has the backend change the drafts, once it knows of every turn so far. */
export async function changeDrafts<T>(change: (page: ProjectPath, live: unknown) => Promise<T>) {
  const { page } = useTweaks.getState();
  if (!page) return;
  settle();
  const outcome = await inTurn(() => change(page, live === null ? null : JSON.parse(live))).catch(showError);
  readKnobs();
  return outcome;
}

/** Shows the saved look, or the drafts again. The drafts themselves stay as they are. */
export function compare(isHeld: boolean) {
  const { knobs, drafts, isComparing } = useTweaks.getState();
  if (isHeld === isComparing || (isHeld && drafts.size === 0)) return;
  useTweaks.setState({ isComparing: isHeld });
  setInPage(settingsOf(knobs?.filter((knob) => drafts.has(knob.name)) ?? []));
}

/** The value that the page should have. */
export function shownValue(knob: Knob): KnobValue {
  const { drafts, isComparing } = useTweaks.getState();
  return isComparing ? knob.value : (drafts.get(knob.name) ?? knob.value);
}

export async function save() {
  const { page, knobs, drafts } = useTweaks.getState();
  const savable = savableCount(knobs, drafts);
  if (!page || savable === 0) return;
  settle();
  const entry = await inTurn(() => backend.saveDrafts(page)).catch(showError);
  readKnobs();
  if (entry)
    showToast({
      kind: "done",
      text: `Saved ${count(savable, "knob")}`,
      actions: [reverseAction("undo", entry.id)],
    });
}

export function savableCount(knobs: Knob[] | null, drafts: TweaksState["drafts"]): number {
  return knobs?.filter((knob) => drafts.has(knob.name) && knob.unsavable === null).length ?? 0;
}

export function setTweaksOpen(isOpen: boolean) {
  sessionStorage.setItem(OPEN_KEY, String(isOpen));
  useTweaks.setState({ isOpen });
}

export function markFresh(names: string[]) {
  useTweaks.setState({ fresh: [...names] });
}

/** Calls run one after another, so that Save waits for the drafts before it and no read overtakes a write. */
function inTurn<T>(call: () => Promise<T>): Promise<T> {
  const result = lastInLine.then(call);
  lastInLine = result.catch(() => {});
  return result;
}

async function askForKnobs(page: ProjectPath) {
  try {
    return await backend.knobs(page, live === null ? null : JSON.parse(live));
  } catch (thrown) {
    return { knobs: [], problems: [asApiError(thrown)] };
  }
}

function settingsOf(knobs: Knob[]): Setting[] {
  return knobs.map((knob) => settingOf(knob, shownValue(knob)));
}

/** The page would go on writing the draft of a token that is gone over whatever its declaration has become. */
function releasesOf(before: Knob[], now: Knob[]): Setting[] {
  const names = new Set(now.map(({ name }) => name));
  const gone = before.filter((knob) => isToken(knob) && !names.has(knob.name));
  return gone.map(({ name, value }) => ({ name, value, css: null }));
}

export function settingOf(knob: Knob, value: KnobValue): Setting {
  if (isToken(knob))
    return {
      name: knob.name,
      value: tokenText(knob, value),
      css: knob.css,
      isSavedToken: value === knob.value,
    };
  // An unsavable knob's declaration may hold a formula, which must be back once the knob is.
  const isReleased = knob.unsavable !== null && value === knob.value;
  return { name: knob.name, value, css: isReleased ? null : knob.css };
}

/** Goes back to what the backend holds, so that the window never shows a value that Save would not write. */
function recover(thrown: unknown) {
  showError(thrown);
  readKnobs();
}
