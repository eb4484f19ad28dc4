// Keeps a page from another tool in step with its knobs: through its own state where that is possible, and
// otherwise by having it served with the values in its block and reloading it.

import { backend } from "../backend/commands";
import type { Foreign, Knob, KnobValue } from "../backend/types";
import { reloadPage, sendToPage, usePreview } from "../canvas/store";
import { showError } from "../toast/store";
import { parseColor } from "./controls/colors";
import { shownValue, turn, useTweaks } from "./store";

type ForeignKnob = Knob & { foreign: Foreign };

/** How long the knobs must rest before the page is reloaded for them. */
const REST_MS = 150;

/** The values that the preview substitutes, by `idOf`: now, and when the document loaded. */
let served = new Map<string, KnobValue>();
let loadedWith = served;
/** What the document has been set to. */
let inPage = new Map<string, KnobValue>();
/** The knobs from before the document loaded, whose saved values may not be the ones that it has. */
let outdated: Knob[] | null = null;
/** Only the `serve` that has the values for which it was set may clear it. */
let isReloadDue = false;
let serving = Promise.resolve();
let restTimer: ReturnType<typeof setTimeout> | undefined;

/** Follows the knobs while a project is open. Returns the function that stops it. */
export function driveForeignPages() {
  const stop = useTweaks.subscribe(drive);
  return () => {
    stop();
    clearTimeout(restTimer);
    served = new Map();
    isReloadDue = false;
  };
}

/** Call this for every document that the preview loads. */
export function followDocument() {
  outdated = useTweaks.getState().knobs;
  loadedWith = served;
  inPage = new Map();
}

/** Some runtimes never apply the defaults, so every value is sent. */
export function driveComponent() {
  const knobs = knobsOf("component").filter((knob) => !knob.foreign.is_unset || isTurned(knob));
  if (knobsOf("component").length > 0) sendToPage({ type: "props", props: asHeld(knobs) });
}

export function reloadSoon() {
  isReloadDue = true;
  serveSoon();
}

/** What the page's own panel reports becomes drafts. Anything that is not of its knob's type is ignored. */
export function takePanelEdits(edits: Record<string, unknown>) {
  if (useTweaks.getState().isComparing) return;
  const named = (knob: ForeignKnob) => Object.hasOwn(edits, knob.foreign.key);
  const blocks = byFile(knobsOf("editmode")).map((knobs) => knobs.filter(named));
  // The message names no file, so it is for the block that has the most of its keys.
  for (const knob of blocks.sort((a, b) => b.length - a.length)[0] ?? []) {
    const reported = edits[knob.foreign.key];
    const color = knob.type === "color" && typeof reported === "string" ? parseColor(reported) : undefined;
    const value = knob.foreign.is_json ? JSON.stringify(reported) : (color ?? reported);
    if (typeof value !== typeof knob.value || value === shownValue(knob)) continue;
    inPage.set(idOf(knob), value as KnobValue);
    turn(knob, value as KnobValue);
  }
}

function drive() {
  if (useTweaks.getState().knobs === outdated) return;
  driveComponent();
  const knobs = knobsOf("editmode");
  for (const block of byFile(knobs)) driveBlock(block);
  const bound = knobs.filter((knob) => knob.foreign.property);
  const properties = Object.fromEntries(bound.map((knob) => [knob.foreign.property, shownValue(knob)]));
  if (bound.length > 0) sendToPage({ type: "properties", properties });
  if (knobs.length > 0 || served.size > 0) serveSoon();
}

function driveBlock(knobs: ForeignKnob[]) {
  const valueInPage = (knob: ForeignKnob) =>
    inPage.get(idOf(knob)) ?? loadedWith.get(idOf(knob)) ?? knob.value;
  const changed = knobs.filter((knob) => shownValue(knob) !== valueInPage(knob));
  for (const knob of knobs) inPage.set(idOf(knob), shownValue(knob));
  if (changed.length === 0) return;
  const keys = knobs.filter((knob) => !knob.foreign.is_unset).map((knob) => knob.foreign.key);
  sendToPage({ type: "edit", keys, edits: asHeld(changed) });
  // A key that the block lacks can only be taken away again by loading without it.
  isReloadDue ||= changed.some(
    (knob) => knob.foreign.is_read_once || (knob.foreign.is_unset && !isTurned(knob)),
  );
}

/** The values are served even to a page that took them live, so that a reload starts with them. */
function serveSoon() {
  clearTimeout(restTimer);
  // One at a time, so that an earlier value cannot overtake a later one.
  restTimer = setTimeout(() => {
    serving = serving.then(serve).catch(showError);
  }, REST_MS);
}

async function serve() {
  const shouldReload = isReloadDue;
  isReloadDue = false;
  const { page } = useTweaks.getState();
  const turned = knobsOf("editmode").filter(isTurned);
  const wanted = new Map(turned.map((knob) => [idOf(knob), shownValue(knob)]));
  if (page && JSON.stringify([...wanted]) !== JSON.stringify([...served])) {
    await backend.serveValues(
      page,
      turned.map((knob) => [knob.name, shownValue(knob)]),
    );
    served = wanted;
  }
  if (shouldReload && !usePreview.getState().isStuck) reloadPage();
}

function knobsOf(source: Knob["source"]): ForeignKnob[] {
  const knobs = useTweaks.getState().knobs ?? [];
  return knobs.filter((knob): knob is ForeignKnob => knob.source === source && knob.foreign !== null);
}

function byFile(knobs: ForeignKnob[]): ForeignKnob[][] {
  const files = new Set(knobs.map((knob) => knob.file));
  return Array.from(files, (file) => knobs.filter((knob) => knob.file === file));
}

/** The shown values, with the keys and the JSON types that the page has for them. */
function asHeld(knobs: ForeignKnob[]): Record<string, unknown> {
  const held = (knob: ForeignKnob) => {
    if (knob.foreign.color && !isTurned(knob)) return knob.foreign.color;
    try {
      return knob.foreign.is_json ? JSON.parse(String(shownValue(knob))) : shownValue(knob);
    } catch {
      // The backend is about to refuse what was typed.
      return JSON.parse(String(knob.value));
    }
  };
  return Object.fromEntries(knobs.map((knob) => [knob.foreign.key, held(knob)]));
}

function isTurned(knob: Knob): boolean {
  return shownValue(knob) !== knob.value;
}

function idOf(knob: ForeignKnob): string {
  return JSON.stringify([knob.file, knob.foreign.key]);
}
