import * as Tooltip from "@radix-ui/react-tooltip";
import { ChevronLeft, ListTodo } from "lucide-react";
import { useMemo } from "react";
import logo from "../../../icons/icon.svg";
import { SERVER_GONE } from "../backend/server";
import { IconButton } from "../design/Button";
import { Empty } from "../design/Empty";
import { ProblemNote } from "../design/Problem";
import { JobList } from "../jobs/JobList";
import { JobView } from "../jobs/JobView";
import { openRun, useOpenedRun, useRuns } from "../jobs/runs";
import { useConnection } from "./connection";
import "./Viewer.css";

/** The page of `fettle serve`: the Jobs panel without its actions. */
export function Viewer() {
  const { isLost } = useConnection();
  const { runs } = useRuns();
  const { id } = useOpenedRun();
  const run = id ? runs.get(id) : undefined;
  const projects = useMemo(() => new Set(Array.from(runs.values(), ({ project }) => project)), [runs]);
  const back = (
    <IconButton className="viewer-back" icon={ChevronLeft} label="All jobs" onClick={() => openRun(null)} />
  );
  const empty = (
    <Empty icon={ListTodo} title="No jobs yet">
      Ask for a tweak in Fettle’s window or with “fettle tweak”, and it appears here at once.
    </Empty>
  );
  return (
    <Tooltip.Provider delayDuration={600}>
      <div className="viewer" data-lost={isLost || undefined}>
        <header className="viewer-bar">
          <img src={logo} alt="Fettle" width={20} height={20} />
          <h1 className="strong spacer">Jobs</h1>
          <span className="quiet">{isLost ? "Disconnected" : "Live, read-only"}</span>
          <span className="job-dot" data-tone={isLost ? "warning" : "success"} />
        </header>
        {isLost && <ProblemNote error={SERVER_GONE} tone="warning" />}
        <div className="viewer-body">
          <nav className="viewer-list">
            <JobList empty={empty} namesProjects={projects.size > 1} />
          </nav>
          {runs.size > 0 && (
            <main className="viewer-job">
              {run ? (
                <JobView key={run.id} run={run} back={back} namesProject />
              ) : (
                <Empty icon={ListTodo} title="Choose a job">
                  Its steps show here as they happen, and then its changes.
                </Empty>
              )}
            </main>
          )}
        </div>
      </div>
    </Tooltip.Provider>
  );
}
