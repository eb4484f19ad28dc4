import * as Tabs from "@radix-ui/react-tabs";
import { type ReactNode, useEffect, useRef } from "react";
import type { RunRecord } from "../backend/types";
import { useNow } from "../design/useNow";
import { elapsed, moment } from "../design/words";
import { ElementChip } from "../pick/ElementChip";
import { Transcript } from "../transcript/Transcript";
import { JobDiff } from "./JobDiff";
import { StatusIcon } from "./JobStatus";
import { isActive, runnerOf, stageOf, usageOf } from "./overview";
import "./JobView.css";

type JobViewProps = { run: RunRecord; back: ReactNode; footer?: ReactNode; namesProject?: boolean };

/** One job: its facts, its steps and its changes. Give it the run's id as its key. */
export function JobView({ run, back, footer, namesProject = false }: JobViewProps) {
  const view = useRef<HTMLDivElement>(null);
  useEffect(() => view.current?.focus({ preventScroll: true }), []);
  return (
    <Tabs.Root ref={view} className="job" role="region" aria-label="Job" tabIndex={-1} defaultValue="steps">
      <header className="job-header">
        <div className="job-heading">
          {back}
          <h2 className="job-title selectable" title={run.spec.request ?? undefined}>
            {run.title}
          </h2>
        </div>
        <dl className="job-facts">
          <Fact name="Status">
            <Standing run={run} />
          </Fact>
          <Fact name="Project">{namesProject && run.project}</Fact>
          <Fact name="Element">{run.spec.element && <ElementChip element={run.spec.element} />}</Fact>
          <Fact name="Runner">{runnerOf(run)}</Fact>
          <Fact name={run.started_at ? "Started" : "Queued"}>{moment(run.started_at ?? run.created_at)}</Fact>
          <Fact name="Tokens">{usageOf(run.progress.usage)}</Fact>
        </dl>
        <div className="job-tabs">
          <Tabs.List className="job-tab-list">
            <Tabs.Trigger className="job-tab" value="steps">
              Steps
            </Tabs.Trigger>
            <Tabs.Trigger className="job-tab" value="changes" disabled={run.changes.length === 0}>
              Changes {run.changes.length > 0 && <span className="count figures">{run.changes.length}</span>}
            </Tabs.Trigger>
          </Tabs.List>
          <code className="job-id selectable" title="The job’s id, for the command line">
            {run.id.slice(0, 8)}
          </code>
        </div>
      </header>
      <Tabs.Content className="job-body" value="steps" tabIndex={-1}>
        <Transcript run={run} />
      </Tabs.Content>
      <Tabs.Content className="job-body" value="changes" tabIndex={-1}>
        <JobDiff run={run} />
      </Tabs.Content>
      {footer}
    </Tabs.Root>
  );
}

/** A fact that is not known is left out. */
function Fact({ name, children }: { name: string; children: ReactNode }) {
  if (!children) return null;
  return (
    <div className="job-fact">
      <dt>{name}</dt>
      <dd className="selectable">{children}</dd>
    </div>
  );
}

function Standing({ run }: { run: RunRecord }) {
  const now = useNow(500);
  const end = run.finished_at ?? (isActive(run) ? now : null);
  return (
    <span className="job-standing">
      <StatusIcon status={run.status} />
      <span className="strong" role="status">
        {stageOf(run)}
      </span>
      {run.started_at && end && <span className="quiet figures">{elapsed(end - run.started_at)}</span>}
    </span>
  );
}
