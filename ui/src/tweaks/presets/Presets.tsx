import { Bookmark, Check, Pencil, Plus, RefreshCw, Trash2 } from "lucide-react";
import { type FormEvent, useEffect, useRef, useState } from "react";
import type { Preset, ProjectPath } from "../../backend/types";
import { IconButton } from "../../design/Button";
import { TextField } from "../../design/TextField";
import { useTweaks } from "../store";
import {
  applyPreset,
  deletePreset,
  readPresets,
  renamePreset,
  savePreset,
  setPresetsOpen,
  usePresets,
} from "./store";
import "./Presets.css";

export function PresetsButton() {
  const isOpen = usePresets((state) => state.isOpen);
  return (
    <IconButton
      icon={Bookmark}
      label="Presets"
      aria-expanded={isOpen}
      onClick={() => setPresetsOpen(!isOpen)}
    />
  );
}

export function Presets({ page }: { page: ProjectPath }) {
  const { presets, isOpen } = usePresets();
  const hasKnobs = useTweaks((state) => Boolean(state.knobs?.length));
  useEffect(() => {
    usePresets.setState({ presets: [] });
    readPresets(page);
  }, [page]);

  if (!isOpen || !hasKnobs) return null;
  return (
    <section className="presets" aria-label="Presets" tabIndex={-1}>
      <h2 className="overline">Presets</h2>
      <ul className="preset-list">
        {presets.map((preset) => (
          <PresetRow key={preset.name} page={page} preset={preset} />
        ))}
      </ul>
      <NewPreset page={page} />
    </section>
  );
}

function PresetRow({ page, preset }: { page: ProjectPath; preset: Preset }) {
  const { name, values } = preset;
  const [isRenaming, setRenaming] = useState(false);
  const row = useRef<HTMLLIElement>(null);
  const isCurrent = useTweaks(({ knobs, drafts }) => {
    const kept = knobs?.filter((knob) => Object.hasOwn(values, knob.name)) ?? [];
    return (
      kept.length > 0 && kept.every((knob) => values[knob.name] === (drafts.get(knob.name) ?? knob.value))
    );
  });

  /** What has the focus is about to go, and the keyboard must not lose its place. */
  const keepFocus = () => row.current?.closest("section")?.focus();

  if (isRenaming) {
    return (
      <li ref={row} className="preset" onBlur={() => setRenaming(false)}>
        <TextField
          className="field spacer"
          aria-label={`New name for ${name}`}
          autoFocus
          data-takes-escape
          value={name}
          onCommit={(typed) => renamePreset(page, name, typed)}
          onKeyUp={(event) => event.key === "Escape" && keepFocus()}
          onKeyPress={(event) => event.key === "Enter" && keepFocus()}
        />
      </li>
    );
  }
  return (
    <li ref={row} className="preset">
      <button
        type="button"
        className="preset-name spacer"
        aria-current={isCurrent}
        onClick={() => applyPreset(name)}
      >
        <span className="truncated">{name}</span>
        {isCurrent && <Check />}
      </button>
      <IconButton
        icon={RefreshCw}
        label={`Update ${name} to this look`}
        onClick={() => savePreset(page, name)}
      />
      <IconButton icon={Pencil} label={`Rename ${name}`} onClick={() => setRenaming(true)} />
      <IconButton
        icon={Trash2}
        label={`Delete ${name}`}
        onClick={() => {
          keepFocus();
          return deletePreset(page, preset);
        }}
      />
    </li>
  );
}

function NewPreset({ page }: { page: ProjectPath }) {
  const [typed, setTyped] = useState("");
  const name = typed.trim().replace(/\s+/g, " ");

  function submit(event: FormEvent) {
    event.preventDefault();
    setTyped("");
    savePreset(page, name);
  }

  return (
    <form className="preset-new" onSubmit={submit}>
      <input
        type="text"
        className="field spacer"
        aria-label="Name for this look"
        placeholder="Keep this look as…"
        autoComplete="off"
        maxLength={80}
        value={typed}
        onChange={(event) => setTyped(event.target.value)}
      />
      <IconButton type="submit" icon={Plus} label="Keep as a preset" disabled={!name} />
    </form>
  );
}
