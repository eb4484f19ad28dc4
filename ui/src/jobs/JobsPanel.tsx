import { ChevronLeft, ListTodo } from "lucide-react";
import type { ReactNode } from "react";
import { IconButton } from "../design/Button";
import { Empty } from "../design/Empty";
import { JobActions } from "./JobActions";
import { JobList } from "./JobList";
import { JobView } from "./JobView";
import { openRun, useOpenedRun, useRuns } from "./runs";
import "./JobsPanel.css";

/** The project's jobs, or the one that is open. `start` is a control that leads to a first job. */
export function JobsPanel({ start }: { start: ReactNode }) {
  const { id } = useOpenedRun();
  const run = useRuns((state) => id && state.runs.get(id));
  const empty = (
    <Empty icon={ListTodo} title="No jobs yet" action={start}>
      Ask for knobs, and watch each step here as an agent adds them to your page.
    </Empty>
  );
  return (
    <div className="jobs-panel">
      {/* The list stays under an open job, so that going back finds it where it was. */}
      <div className="jobs-layer" inert={Boolean(run)}>
        <JobList empty={empty} />
      </div>
      {run && (
        <div className="jobs-layer">
          <JobView
            key={run.id}
            run={run}
            back={<IconButton icon={ChevronLeft} label="All jobs" onClick={() => openRun(null)} />}
            footer={<JobActions run={run} />}
          />
        </div>
      )}
    </div>
  );
}
