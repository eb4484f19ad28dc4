import { useId } from "react";
import type { Runner, RunnerSettings, RunnerStatus } from "../backend/types";
import { Switch } from "../design/Switch";
import { TextField } from "../design/TextField";
import { RUNNER_LABELS } from "../design/words";
import "./RunnerFields.css";

type RunnerFieldsProps = {
  runner: Runner;
  status: RunnerStatus | undefined;
  values: RunnerSettings;
  onChange: (values: RunnerSettings) => void;
};

export function RunnerFields({ runner, status, values, onChange }: RunnerFieldsProps) {
  const id = useId();
  const field = (key: "model" | "binary", name: string, placeholder: string) => (
    <label className="runner-field field" htmlFor={id + key}>
      <span className="quiet">{name}</span>
      <TextField
        id={id + key}
        aria-label={`${RUNNER_LABELS[runner]} ${key}`}
        placeholder={placeholder}
        value={values[key] ?? ""}
        onCommit={(text) => onChange({ ...values, [key]: text.trim() || null })}
      />
    </label>
  );
  return (
    <>
      {status?.sandbox && !status.problem && <p className="quiet">{status.sandbox}</p>}
      <div className="runner-fields">
        {field("model", "Model", "Default")}
        {field("binary", "Binary", status?.binary ?? "From your PATH")}
        <div className="runner-key">
          <label className="quiet" htmlFor={id}>
            <span className="unseen">{RUNNER_LABELS[runner]}: </span>
            Prefer an API key to a signed-in account
          </label>
          <Switch
            id={id}
            isOn={values.prefer_api_key}
            onChange={(isOn) => onChange({ ...values, prefer_api_key: isOn })}
          />
        </div>
      </div>
    </>
  );
}
