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
import { CancelButton, RetryButton, SendToChatButton } from "./JobActions";
import { activityOf, isAboutKnobs, stageOf } from "./overview";
import { dismissFailure, useOverview } from "./store";
import "./JobPills.css";

type JobPillsProps = { isShown: (run: RunRecord) => boolean; onView: (id: RunId) => void };

/** A run that is shown in the sidebar needs no pill, and a chat turn gets one only where it needs the person. */
export function JobPills({ isShown, onView }: JobPillsProps) {
  const [almanac, tweaks, chat] = [useOverview("almanac"), useOverview("single"), useOverview("chat")];
  const lanes = [tweaks, chat, almanac];
  const isHidden = (run: RunRecord) => !isShown(run);
  const [decision, ...others] = lanes.flatMap(({ undecided }) => undecided).filter(isHidden);
  const failed = lanes.flatMap(({ failures }) => failures.find(isHidden) ?? []);
  const view = ({ id }: RunRecord) => <Button onClick={() => onView(id)}>View</Button>;
  return (
    <>
      {[almanac, tweaks].map(
        ({ active, queued }) =>
          active &&
          isHidden(active) && (
            <ProgressPill key={active.id} run={active} queued={queued} view={view(active)} />
          ),
      )}
      {failed.map((run) => (
        <FailurePill key={run.id} run={run} view={view(run)} />
      ))}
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
      actions={
        <>
          {isAboutKnobs(run) && <SendToChatButton run={run} />}
          <RetryButton id={run.id} />
        </>
      }
      corner={
        <>
          {view}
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
