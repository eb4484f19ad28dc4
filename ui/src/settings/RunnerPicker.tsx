import { type ReactNode, useId } from "react";
import type { Runner, RunnerSettings, RunnerStatus, Settings } from "../backend/types";
import { Problem } from "../design/Problem";
import { Spinner } from "../design/Spinner";
import { TextField } from "../design/TextField";
import "./RunnerPicker.css";

const LABELS = { claude: "Claude Code", codex: "Codex" } satisfies Partial<Record<Runner, string>>;

type RunnerPickerProps = {
  settings: Settings;
  /** `undefined` while the runners are being checked. */
  statuses: RunnerStatus[] | undefined;
  onChange: (changes: Partial<Settings>) => void;
};

export function RunnerPicker({ settings, statuses, onChange }: RunnerPickerProps) {
  return (
    <section className="settings-section">
      <h3 className="overline">Runner</h3>
      <div className="runners" role="radiogroup" aria-label="Runner">
        <Choice
          label="Automatic"
          isChosen={settings.runner === null}
          onChoose={() => onChange({ runner: null })}
          state={<span className="quiet">The first one that is ready</span>}
        />
        {(Object.keys(LABELS) as (keyof typeof LABELS)[]).map((runner) => {
          const status = statuses?.find((candidate) => candidate.runner === runner);
          return (
            <Choice
              key={runner}
              label={LABELS[runner]}
              isChosen={settings.runner === runner}
              isDisabled={Boolean(status?.problem)}
              onChoose={() => onChange({ runner })}
              state={<Readiness status={status} />}
            >
              {status?.problem && <Problem error={status.problem} />}
              {status && !status.problem && (
                <div className="quiet">
                  <p>{status.account}</p>
                  <p>{status.sandbox}</p>
                </div>
              )}
              <RunnerFields
                label={LABELS[runner]}
                values={settings[runner]}
                foundAt={status?.binary}
                onChange={(values) => onChange({ [runner]: values })}
              />
            </Choice>
          );
        })}
      </div>
    </section>
  );
}

type ChoiceProps = {
  label: string;
  state: ReactNode;
  isChosen: boolean;
  isDisabled?: boolean;
  onChoose: () => void;
  children?: ReactNode;
};

function Choice({ label, state, isChosen, isDisabled, onChoose, children }: ChoiceProps) {
  const id = useId();
  return (
    <div className="runner">
      <input
        id={id}
        type="radio"
        name="runner"
        checked={isChosen}
        disabled={isDisabled}
        onChange={onChoose}
      />
      <label htmlFor={id} className="strong">
        {label}
      </label>
      {state}
      {children && <div className="runner-details">{children}</div>}
    </div>
  );
}

function Readiness({ status }: { status: RunnerStatus | undefined }) {
  if (!status) return <Spinner />;
  return (
    <span className="runner-readiness">
      <span className="quiet figures truncated">{status.version}</span>
      {status.problem ? <span data-tone="warning">Not ready</span> : <span data-tone="success">Ready</span>}
    </span>
  );
}

type RunnerFieldsProps = {
  label: string;
  values: RunnerSettings;
  foundAt: string | null | undefined;
  onChange: (values: RunnerSettings) => void;
};

function RunnerFields({ label, values, foundAt, onChange }: RunnerFieldsProps) {
  const id = useId();
  const field = (key: "model" | "binary", name: string, placeholder: string) => (
    <label className="runner-field field" htmlFor={id + key}>
      <span className="quiet">{name}</span>
      <TextField
        id={id + key}
        aria-label={`${label} ${key}`}
        placeholder={placeholder}
        value={values[key] ?? ""}
        onCommit={(text) => onChange({ ...values, [key]: text.trim() || null })}
      />
    </label>
  );
  return (
    <div className="runner-fields">
      {field("model", "Model", "Default")}
      {field("binary", "Binary", foundAt ?? "From your PATH")}
    </div>
  );
}
