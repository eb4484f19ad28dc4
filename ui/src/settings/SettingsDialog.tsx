import { useId, useRef, useState } from "react";
import { backend } from "../backend/commands";
import { asApiError } from "../backend/errors";
import type { ApiError, Runner, Settings } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { Dialog } from "../design/Dialog";
import { ProblemNote } from "../design/Problem";
import { Switch } from "../design/Switch";
import { EditorSetting } from "./EditorSetting";
import { EndpointFields } from "./EndpointFields";
import { stopAskingForRunner } from "./FirstRunner";
import { NumberSetting } from "./NumberSetting";
import { RunnerFields } from "./RunnerFields";
import { CheckAgain, RunnerPicker } from "./RunnerPicker";
import { SettingRow } from "./SettingRow";
import { Storage } from "./Storage";
import { useRunners } from "./useRunners";
import "./SettingsDialog.css";

export function SettingsDialog({ onClose }: { onClose: () => void }) {
  const { value: settings, error } = useAnswer(backend.settings);
  if (!settings && !error) return null;
  return (
    <Dialog title="Settings" onClose={onClose}>
      {error && <ProblemNote error={error} />}
      {settings && <SettingsForm stored={settings} />}
    </Dialog>
  );
}

/** Each change is saved as it is made. */
function SettingsForm({ stored }: { stored: Settings }) {
  const [settings, setSettings] = useState(stored);
  const [error, setError] = useState<ApiError | null>(null);
  const runners = useRunners();
  const saving = useRef(Promise.resolve());
  const [checkId, mergeId, repairId] = [useId(), useId(), useId()];

  function change(changes: Partial<Settings>) {
    setSettings({ ...settings, ...changes });
    setError(null);
    saving.current = saving.current.then(async () => {
      try {
        // The endpoint's fields save themselves, so the rest is read afresh.
        if (changes.runner === "api") await backend.chooseRunner("api");
        else await backend.saveSettings({ ...(await backend.settings()), ...changes });
        if (changes.claude || changes.codex) runners.refresh();
      } catch (thrown) {
        setSettings(settings);
        setError(asApiError(thrown));
      }
    });
  }

  function choose(runner: Runner | null) {
    change({ runner });
    stopAskingForRunner();
  }

  const problem = error ?? runners.error;
  return (
    <>
      {problem && <ProblemNote error={problem} />}
      <section className="settings-section">
        <header className="settings-heading">
          <h3 className="overline">Runner</h3>
          <CheckAgain runners={runners} />
        </header>
        <RunnerPicker
          statuses={runners.value}
          chosen={settings.runner}
          onChoose={choose}
          onAutomatic={() => choose(null)}
        >
          {(runner, status) =>
            runner === "api" || runner === "builtin" ? (
              status?.endpoint && <EndpointFields endpoint={status.endpoint} onChanged={runners.refresh} />
            ) : (
              <RunnerFields
                runner={runner}
                status={status}
                values={settings[runner]}
                onChange={(values) => change({ [runner]: values })}
              />
            )
          }
        </RunnerPicker>
      </section>
      <section className="settings-section" aria-label="Jobs">
        <h3 className="overline">Jobs</h3>
        <NumberSetting
          label="Tweak timeout"
          note="A tweak that takes longer is stopped."
          unit="min"
          scale={60}
          value={settings.tweak_timeout_seconds}
          onChange={(seconds) => change({ tweak_timeout_seconds: seconds })}
        />
        <NumberSetting
          label="Chat timeout"
          note="A chat turn that takes longer is stopped."
          unit="min"
          scale={60}
          value={settings.chat_timeout_seconds}
          onChange={(seconds) => change({ chat_timeout_seconds: seconds })}
        />
        <NumberSetting
          label="Jobs at once"
          note="Over all projects. Each project runs one tweak at a time."
          unit={settings.parallel_jobs === 1 ? "job" : "jobs"}
          value={settings.parallel_jobs}
          onChange={(jobs) => change({ parallel_jobs: jobs })}
        />
        <SettingRow
          controlId={checkId}
          label="Page check"
          note="Load the page off screen, and try its knobs, before a result applies."
        >
          <Switch
            id={checkId}
            isOn={settings.check_pages}
            onChange={(isOn) => change({ check_pages: isOn })}
          />
        </SettingRow>
        <SettingRow
          controlId={repairId}
          label="Repair"
          note="A result that is refused goes back to the agent for one more turn."
        >
          <Switch
            id={repairId}
            isOn={settings.repair_turns > 0}
            onChange={(isOn) => change({ repair_turns: Number(isOn) })}
          />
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
      <EditorSetting editor={settings.editor} onChange={(editor) => change({ editor })} />
      <Storage>
        <NumberSetting
          label="History limit"
          note="Past it, the oldest jobs and changes are forgotten."
          unit="GB"
          scale={1024}
          value={settings.store_limit_mb}
          onChange={(megabytes) => change({ store_limit_mb: megabytes })}
        />
      </Storage>
    </>
  );
}
