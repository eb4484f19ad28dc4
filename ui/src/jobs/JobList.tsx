import { type ReactNode, useEffect, useMemo, useRef } from "react";
import type { RunRecord } from "../backend/types";
import { ProblemNote } from "../design/Problem";
import { useNow } from "../design/useNow";
import { VirtualList } from "../design/VirtualList";
import { ago, folderName } from "../design/words";
import { StatusIcon } from "./JobStatus";
import { gistOf, stageOf } from "./overview";
import { openRun, readOlderRuns, useOpenedRun, useRuns } from "./runs";
import "./JobList.css";

type JobListProps = { empty: ReactNode; namesProjects?: boolean };

/** Newest first. */
export function JobList({ empty, namesProjects = false }: JobListProps) {
  const { runs, hasOlder, error } = useRuns();
  const newestFirst = useMemo(() => [...runs.values()].sort((a, b) => b.created_at - a.created_at), [runs]);
  const now = useNow(30_000);
  if (runs.size === 0) return error ? <ProblemNote error={error} /> : hasOlder !== null && empty;
  return (
    <VirtualList
      className="job-list"
      aria-label="All jobs"
      items={newestFirst}
      keyOf={(run) => run.id}
      usualHeight={52}
      onNearEnd={readOlderRuns}
    >
      {(run) => <JobRow run={run} now={now} project={namesProjects ? folderName(run.project) : null} />}
    </VirtualList>
  );
}

function JobRow({ run, now, project }: { run: RunRecord; now: number; project: string | null }) {
  const isOpen = useOpenedRun((opened) => opened.id === run.id);
  const row = useRef<HTMLButtonElement>(null);

  // The button that closed the job has gone with it, so the keyboard carries on from here.
  useEffect(() => {
    if (!isOpen) return;
    return () => {
      if (document.activeElement === document.body) row.current?.focus({ preventScroll: true });
    };
  }, [isOpen]);

  return (
    <button ref={row} type="button" className="job-row" aria-current={isOpen} onClick={() => openRun(run.id)}>
      <StatusIcon status={run.status} />
      <span className="job-row-title truncated">{run.title}</span>
      <span className="job-row-age">{ago(run.created_at, now)}</span>
      <span className="job-row-facts truncated">
        {[project, stageOf(run), gistOf(run)].filter(Boolean).join(" · ")}
      </span>
    </button>
  );
}
