import { CircleAlert, X } from "lucide-react";
import type { ReactNode } from "react";
import type { RunId, RunRecord } from "../backend/types";
import { Button, IconButton } from "../design/Button";
import { Pill, PillCard } from "../design/Pill";
import { Problem } from "../design/Problem";
import { Spinner } from "../design/Spinner";
import { useNow } from "../design/useNow";
import { elapsed } from "../design/words";
import { DecisionPill } from "./DecisionPill";
import { CancelButton, RetryButton } from "./JobActions";
import { activityOf, stageOf } from "./overview";
import { dismissFailure, useOverview } from "./store";
import "./JobPills.css";

/** The run that is `shown` in the panel needs no pill. */
export function JobPills({ shown, onView }: { shown: RunId | null; onView: (id: RunId) => void }) {
  const { active, queued, undecided, failures } = useOverview();
  const [decision, ...others] = undecided.filter((run) => run.id !== shown);
  const failure = failures.find((run) => run.id !== shown);
  const view = ({ id }: RunRecord) => <Button onClick={() => onView(id)}>View</Button>;
  return (
    <>
      {active && active.id !== shown && <ProgressPill run={active} queued={queued} view={view(active)} />}
      {failure && <FailurePill key={failure.id} run={failure} view={view(failure)} />}
      {decision?.hold && (
        <DecisionPill
          key={decision.id}
          run={decision}
          hold={decision.hold}
          others={others.length}
          view={view(decision)}
        />
      )}
    </>
  );
}

function ProgressPill({ run, queued, view }: { run: RunRecord; queued: number; view: ReactNode }) {
  const now = useNow(500);
  return (
    <div className="progress-pill">
      <Pill role="group" aria-label="Job progress">
        <Spinner />
        <span className="strong" role="status">
          {stageOf(run)}
        </span>
        <span className="quiet truncated spacer">{activityOf(run) ?? run.title}</span>
        {queued > 0 && <span className="count figures">{queued} queued</span>}
        <span className="quiet figures" role="timer">
          {elapsed(now - (run.started_at ?? run.created_at))}
        </span>
        <span className="pill-divider" />
        {view}
        <CancelButton run={run} />
      </Pill>
    </div>
  );
}

function FailurePill({ run, view }: { run: RunRecord; view: ReactNode }) {
  return (
    <PillCard
      label="Failed job"
      icon={<CircleAlert data-tone="danger" />}
      title={`Failed: ${run.title}`}
      corner={
        <>
          {view}
          <RetryButton id={run.id} />
          <IconButton icon={X} label="Dismiss" onClick={() => dismissFailure(run.id)} />
        </>
      }
    >
      {run.error && (
        <div role="alert">
          <Problem error={run.error} />
        </div>
      )}
    </PillCard>
  );
}
