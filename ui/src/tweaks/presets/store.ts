// The shown page's presets.

import { create } from "zustand";
import { backend } from "../../backend/commands";
import type { Preset, ProjectPath } from "../../backend/types";
import { count, listed } from "../../design/words";
import { showError, showToast } from "../../toast/store";
import { changeDrafts, useTweaks } from "../store";

export const usePresets = create(() => ({ presets: [] as Preset[], isOpen: false }));

export function setPresetsOpen(isOpen: boolean) {
  usePresets.setState({ isOpen });
}

export async function readPresets(page: ProjectPath) {
  const presets = await backend.presets(page).catch(showError);
  if (page === useTweaks.getState().page) usePresets.setState({ presets: presets ?? [] });
}

/** Keeps the present values under a name. */
export async function savePreset(page: ProjectPath, name: string) {
  const { knobs, drafts } = useTweaks.getState();
  const values = Object.fromEntries(
    (knobs ?? []).map((knob) => [knob.name, drafts.get(knob.name) ?? knob.value]),
  );
  const replaced = usePresets.getState().presets.find((preset) => preset.name === name);
  const isSaved = await write(page, backend.savePreset(page, { name, values }));
  if (isSaved && replaced) offerBack(page, replaced, `Updated “${name}”`);
}

export async function applyPreset(name: string) {
  const skipped = await changeDrafts((page, live) => backend.applyPreset(page, name, live));
  if (!skipped?.length) return;
  const which = skipped.length > 3 ? count(skipped.length, "knob") : listed(skipped);
  showToast({ kind: "note", text: `Skipped ${which}: changed or removed since “${name}” was saved` });
}

export function renamePreset(page: ProjectPath, old: string, name: string) {
  return write(page, backend.renamePreset(page, old, name));
}

export async function deletePreset(page: ProjectPath, preset: Preset) {
  if (await write(page, backend.deletePreset(page, preset.name)))
    offerBack(page, preset, `Deleted “${preset.name}”`);
}

function offerBack(page: ProjectPath, preset: Preset, text: string) {
  const run = () => write(page, backend.savePreset(page, preset));
  showToast({ kind: "done", text, actions: [{ label: "Undo", run }] });
}

/** Tells whether it worked. */
async function write(page: ProjectPath, call: Promise<void>): Promise<boolean> {
  const isDone = await call.then(() => true, showError);
  await readPresets(page);
  return isDone === true;
}
