import { useEffect, useId, useRef, useState } from "react";
import { backend } from "../backend/commands";
import { asApiError } from "../backend/errors";
import type { ApiError, Settings } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { Dialog } from "../design/Dialog";
import { ProblemNote } from "../design/Problem";
import { Switch } from "../design/Switch";
import { TextField } from "../design/TextField";
import { readNumber } from "../design/words";
import { RunnerPicker } from "./RunnerPicker";
import { SettingRow } from "./SettingRow";
import { Storage } from "./Storage";
import "./SettingsDialog.css";

export function SettingsDialog({ onClose }: { onClose: () => void }) {
  const { value: settings, error } = useAnswer(backend.settings);
  if (!settings && !error) return null;
  return (
    <Dialog title="Settings" onClose={onClose}>
      {error && <ProblemNote error={error} />}
      {settings && <SettingsForm stored={settings} />}
      <Storage />
    </Dialog>
  );
}

/** Each change is saved as it is made. */
function SettingsForm({ stored }: { stored: Settings }) {
  const [settings, setSettings] = useState(stored);
  const [error, setError] = useState<ApiError | null>(null);
  const runners = useAnswer(backend.runners);
  const saving = useRef(Promise.resolve());
  const [timeoutId, mergeId] = [useId(), useId()];

  // The usual fix for a runner is a command in a terminal, so coming back is the moment to look again.
  useEffect(() => {
    window.addEventListener("focus", runners.refresh);
    return () => window.removeEventListener("focus", runners.refresh);
  }, [runners.refresh]);

  function change(changes: Partial<Settings>) {
    const next = { ...settings, ...changes };
    setSettings(next);
    setError(null);
    saving.current = saving.current.then(async () => {
      try {
        await backend.saveSettings(next);
        if (changes.claude || changes.codex) runners.refresh();
      } catch (thrown) {
        setSettings(settings);
        setError(asApiError(thrown));
      }
    });
  }

  function changeTimeout(minutes: string) {
    const seconds = Math.round(readNumber(minutes) * 60);
    if (seconds > 0 && Number.isSafeInteger(seconds)) change({ tweak_timeout_seconds: seconds });
  }

  const problem = error ?? runners.error;
  return (
    <>
      {problem && <ProblemNote error={problem} />}
      <RunnerPicker settings={settings} statuses={runners.value} onChange={change} />
      <section className="settings-section" aria-label="Jobs">
        <h3 className="overline">Jobs</h3>
        <SettingRow controlId={timeoutId} label="Timeout" note="A tweak that takes longer is stopped.">
          <TextField
            id={timeoutId}
            className="settings-number field figures"
            inputMode="decimal"
            value={String(Number((settings.tweak_timeout_seconds / 60).toFixed(2)))}
            onCommit={changeTimeout}
          />
          <span className="quiet">minutes</span>
        </SettingRow>
        <SettingRow
          controlId={mergeId}
          label="Merge when clean"
          note="If your edits and a job’s fit together, keep both without asking."
        >
          <Switch
            id={mergeId}
            isOn={settings.merge_when_clean}
            onChange={(isOn) => change({ merge_when_clean: isOn })}
          />
        </SettingRow>
      </section>
    </>
  );
}
