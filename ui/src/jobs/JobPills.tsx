import { CircleAlert, X } from "lucide-react";
import type { RunRecord } from "../backend/types";
import { Button, IconButton } from "../design/Button";
import { Pill, PillCard } from "../design/Pill";
import { Problem } from "../design/Problem";
import { Spinner } from "../design/Spinner";
import { useNow } from "../design/useNow";
import { elapsed } from "../design/words";
import { DecisionPill } from "./DecisionPill";
import { activityOf, stageOf } from "./overview";
import { cancelRun, dismissFailure, retryRun, useOverview } from "./store";
import "./JobPills.css";

export function JobPills() {
  const { active, queued, undecided, failures } = useOverview();
  const [decision] = undecided;
  const [failure] = failures;
  return (
    <>
      {active && <ProgressPill run={active} queued={queued} />}
      {failure && <FailurePill key={failure.id} run={failure} />}
      {decision?.hold && (
        <DecisionPill key={decision.id} run={decision} hold={decision.hold} others={undecided.length - 1} />
      )}
    </>
  );
}

function ProgressPill({ run, queued }: { run: RunRecord; queued: number }) {
  const now = useNow(500);
  return (
    <div className="progress-pill">
      <Pill role="group" aria-label="Job progress">
        <Spinner />
        <span className="strong" role="status">
          {stageOf(run)}
        </span>
        <span className="quiet truncated spacer">{activityOf(run) ?? run.title}</span>
        {queued > 0 && <span className="queued-count figures">{queued} queued</span>}
        <span className="quiet figures" role="timer">
          {elapsed(now - (run.started_at ?? run.created_at))}
        </span>
        <span className="pill-divider" />
        <Button disabled={run.cancelling || run.status === "applying"} onClick={() => cancelRun(run.id)}>
          Cancel
        </Button>
      </Pill>
    </div>
  );
}

function FailurePill({ run }: { run: RunRecord }) {
  return (
    <PillCard
      label="Failed job"
      icon={<CircleAlert data-tone="danger" />}
      title={`Failed: ${run.title}`}
      corner={
        <>
          <Button look="outlined" onClick={() => retryRun(run.id)}>
            Retry
          </Button>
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
