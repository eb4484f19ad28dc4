// The line under a turn: how it is going, what it changed, or what it needs from the person.

import { ChevronDown } from "lucide-react";
import { useState } from "react";
import type { ErrorCode, RunRecord } from "../backend/types";
import { Button } from "../design/Button";
import { ProblemNote } from "../design/Problem";
import { Spinner } from "../design/Spinner";
import { useNow } from "../design/useNow";
import { elapsed } from "../design/words";
import { JobActions, RetryButton, ReverseButton } from "../jobs/JobActions";
import { JobDiff } from "../jobs/JobDiff";
import { StatusIcon } from "../jobs/JobStatus";
import { activityOf, isActive, outcomeOf, stageOf } from "../jobs/overview";
import { resolveRun } from "../jobs/store";
import { OpenSettings } from "./Invitation";

const MENDED_IN_SETTINGS: ErrorCode[] = ["runner_missing", "runner_signed_out"];

type OutcomeProps = { turn: RunRecord; onUnfold: () => void };

export function TurnOutcome({ turn, onUnfold }: OutcomeProps) {
  if (isActive(turn)) return <Progress turn={turn} />;
  if (turn.status === "done") return null;
  if (turn.status === "cancelled")
    return (
      <div className="turn-line">
        <span className="quiet spacer">
          {turn.changes.length > 0 ? "Discarded" : "Stopped"}. Nothing changed.
        </span>
        <RetryButton id={turn.id} />
      </div>
    );
  return (
    <>
      {turn.changes.length > 0 && <Result turn={turn} onUnfold={onUnfold} />}
      {turn.status === "failed" && <Failure turn={turn} />}
    </>
  );
}

function Progress({ turn }: { turn: RunRecord }) {
  const now = useNow(500);
  const doing = turn.cancelling ? "Stopping" : turn.status === "queued" ? "Waiting to start" : stageOf(turn);
  return (
    <p className="turn-line quiet">
      <Spinner />
      <span className="truncated spacer" role="status">
        {activityOf(turn) ?? doing}
      </span>
      <span className="figures" role="timer">
        {elapsed(now - (turn.started_at ?? turn.created_at))}
      </span>
    </p>
  );
}

function Result({ turn, onUnfold }: OutcomeProps) {
  const [isUnfolded, setUnfolded] = useState(false);
  const { status, hold } = turn;
  const isWritten = status === "applied" || status === "undone";
  const title = status === "applied" ? outcomeOf(turn) : status === "failed" ? "Not applied" : stageOf(turn);

  function toggle() {
    onUnfold();
    setUnfolded(!isUnfolded);
  }

  return (
    <section className="turn-result" aria-label={title} data-status={status}>
      <h3 className="turn-result-title" aria-live="polite">
        <StatusIcon status={status} />
        <span className="strong">{title}</span>
      </h3>
      {(hold || isUnfolded) && <JobDiff run={turn} />}
      {hold ? (
        <JobActions run={turn} />
      ) : (
        <div className="turn-result-actions">
          <Button className="quiet" aria-expanded={isUnfolded} onClick={toggle}>
            View changes
            <ChevronDown className="menu-chevron" />
          </Button>
          {isWritten ? (
            <ReverseButton run={turn} look="plain" />
          ) : (
            <Button onClick={() => resolveRun(turn.id, "apply")}>Apply anyway</Button>
          )}
        </div>
      )}
    </section>
  );
}

function Failure({ turn: { id, error } }: { turn: RunRecord }) {
  return (
    <>
      {error && <ProblemNote error={error} />}
      <div className="turn-line">
        <RetryButton id={id} />
        {error && MENDED_IN_SETTINGS.includes(error.code) && <OpenSettings />}
      </div>
    </>
  );
}
