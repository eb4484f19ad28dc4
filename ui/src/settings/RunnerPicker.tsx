import { RotateCw } from "lucide-react";
import { type ReactNode, useId } from "react";
import type { ApiError, Runner, RunnerStatus } from "../backend/types";
import { Button } from "../design/Button";
import { Problem } from "../design/Problem";
import { Spinner } from "../design/Spinner";
import { RUNNER_LABELS } from "../design/words";
import type { Runners } from "./useRunners";
import "./RunnerPicker.css";

type RunnerPickerProps = {
  /** `undefined` while the runners are being checked. */
  statuses: RunnerStatus[] | undefined;
  chosen: Runner | null;
  onChoose: (runner: Runner) => void;
  /** Offers to leave the choice to Fettle. */
  onAutomatic?: () => void;
  /** More to show under a runner. */
  children?: (runner: Runner, status: RunnerStatus | undefined) => ReactNode;
};

/** Only a runner that is known to be ready can be chosen. */
export function RunnerPicker({ statuses, chosen, onChoose, onAutomatic, children }: RunnerPickerProps) {
  const group = useId();
  return (
    <div className="runners" role="radiogroup" aria-label="Runner">
      {onAutomatic && (
        <Choice
          group={group}
          label="Automatic"
          isChosen={chosen === null}
          onChoose={onAutomatic}
          state={<span className="quiet">The first one that is ready</span>}
        />
      )}
      {(Object.keys(RUNNER_LABELS) as Runner[]).map((runner) => {
        const status = statuses?.find((candidate) => candidate.runner === runner);
        return (
          <Choice
            key={runner}
            group={group}
            label={RUNNER_LABELS[runner]}
            isChosen={chosen === runner}
            isDisabled={status?.problem !== null}
            onChoose={() => onChoose(runner)}
            state={<Readiness status={status} />}
          >
            {status?.problem && <Problem error={withoutDetour(status.problem)} />}
            {status?.account && <p className="quiet">{cost(status, status.account)}</p>}
            {children?.(runner, status)}
          </Choice>
        );
      })}
    </div>
  );
}

export function CheckAgain({ runners }: { runners: Runners }) {
  return (
    <Button className="check-again quiet" onClick={runners.refresh}>
      {runners.isAsking ? <Spinner /> : <RotateCw />}
      Check again
    </Button>
  );
}

type ChoiceProps = {
  group: string;
  label: string;
  state: ReactNode;
  isChosen: boolean;
  isDisabled?: boolean;
  onChoose: () => void;
  children?: ReactNode;
};

function Choice({ group, label, state, isChosen, isDisabled, onChoose, children }: ChoiceProps) {
  const id = useId();
  return (
    <div className="runner">
      <input
        id={id}
        className="radio"
        type="radio"
        name={group}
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
  if (!status) return <span className="quiet">Checking…</span>;
  return (
    <span className="runner-readiness">
      <span className="quiet figures truncated">{status.version}</span>
      {status.problem ? <span data-tone="warning">Not ready</span> : <span data-tone="success">Ready</span>}
    </span>
  );
}

/** A setting that is missing has its field right below, so it needs no directions. */
function withoutDetour(problem: ApiError): ApiError {
  return problem.code === "settings" ? { ...problem, fix: null } : problem;
}

function cost({ runner, endpoint }: RunnerStatus, account: string): string {
  if (runner === "builtin") return "Free. It uses no model, for Instant ideas and Bake only";
  if (endpoint && !endpoint.key) return "No key is sent, so nothing is billed";
  return `Billed to ${account.charAt(0).toLowerCase()}${account.slice(1)}`;
}
