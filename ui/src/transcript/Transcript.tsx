import { useVirtualizer } from "@tanstack/react-virtual";
import { ArrowDown, Hourglass } from "lucide-react";
import { useEffect, useRef } from "react";
import { useStore } from "zustand";
import type { RunRecord } from "../backend/types";
import { Button } from "../design/Button";
import { Empty } from "../design/Empty";
import { ProblemNote } from "../design/Problem";
import { StepRow } from "./StepRow";
import type { StepFollower } from "./steps";
import { useSteps } from "./useSteps";
import { useStickyEnd } from "./useStickyEnd";
import { useUnfolded } from "./useUnfolded";
import "./Transcript.css";

const USUAL_HEIGHT = 56;

/** One run's steps, live. Another run needs another key. */
export function Transcript({ run }: { run: RunRecord }) {
  const { follower, steps } = useSteps(run);
  const { total, error } = steps;
  if (total)
    return <StepList follower={follower} total={total} startedAt={run.started_at ?? run.created_at} />;
  if (error) return <ProblemNote error={error} />;
  if (total === null || run.status !== "queued") return null;
  return (
    <Empty icon={Hourglass} title="Waiting for its turn">
      It starts when the jobs ahead of it are done.
    </Empty>
  );
}

type StepListProps = { follower: StepFollower; total: number; startedAt: number };

function StepList({ follower, total, startedAt }: StepListProps) {
  const { near, error } = useStore(follower.store);
  const scroller = useRef<HTMLElement>(null);
  const list = useVirtualizer({
    count: total,
    getScrollElement: () => scroller.current,
    estimateSize: () => USUAL_HEIGHT,
    initialOffset: total * USUAL_HEIGHT,
    overscan: 4,
    paddingStart: 10,
    paddingEnd: 10,
  });
  const [rows, height] = [list.getVirtualItems(), list.getTotalSize()];
  const { isStuck, stick, holdStill } = useStickyEnd(scroller, list);
  // Rows come and go as the list scrolls, so they cannot remember this themselves.
  const { unfolded, toggle } = useUnfolded(holdStill);

  const [first, last] = [rows[0]?.index, rows.at(-1)?.index];
  useEffect(() => {
    if (first !== undefined && last !== undefined) follower.show(first, last);
  }, [follower, first, last]);

  return (
    <div className="transcript">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it. */}
      <section ref={scroller} className="virtual-list" aria-label="Steps" tabIndex={0}>
        <ul className="virtual-rows" style={{ height }}>
          {rows.map(({ index, start, size }) => {
            const step = near.get(index);
            if (!step)
              return (
                <li
                  key={`awaited ${index}`}
                  className="virtual-row awaited-step"
                  style={{ top: start, height: size }}
                />
              );
            return (
              <li
                key={index}
                ref={list.measureElement}
                data-index={index}
                className="virtual-row"
                style={{ top: start }}
              >
                <StepRow
                  step={step}
                  startedAt={startedAt}
                  above={near.get(index - 1)}
                  isUnfolded={unfolded.includes(index)}
                  onToggle={toggle}
                />
              </li>
            );
          })}
        </ul>
      </section>
      {error && <ProblemNote error={error} />}
      {!isStuck && !error && <LatestButton onClick={stick} />}
    </div>
  );
}

export function LatestButton({ onClick }: { onClick: () => void }) {
  return (
    <Button className="to-latest floating" onClick={onClick}>
      <ArrowDown />
      Latest
    </Button>
  );
}
