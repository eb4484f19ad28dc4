import { memo, useEffect } from "react";
import type { RunId, RunRecord } from "../backend/types";
import { ProblemNote } from "../design/Problem";
import { count } from "../design/words";
import { dismissFailure } from "../jobs/store";
import { ElementChip } from "../pick/ElementChip";
import { StepRow } from "../transcript/StepRow";
import type { Steps } from "../transcript/steps";
import { useUnfolded } from "../transcript/useUnfolded";
import { isWorthReading, latestSteps } from "./conversation";
import { Thumbnail } from "./Thumbnail";
import { TurnOutcome } from "./TurnOutcome";
import "./Turn.css";

type TurnProps = { turn: RunRecord; steps: Steps; onUnfold: () => void; onViewSteps: (id: RunId) => void };

/** A message, what the agent said and did about it, and what came of that. */
export const Turn = memo(function Turn({ turn, steps, onUnfold, onViewSteps }: TurnProps) {
  const { id, status, spec } = turn;
  const { unfolded, toggle } = useUnfolded(onUnfold);
  const latest = latestSteps(steps);
  const shown = latest.steps.filter((step) => isWorthReading(step, turn));

  // A failure that has been seen here needs no pill once the chat is hidden.
  useEffect(() => {
    if (status === "failed") dismissFailure(id);
  }, [id, status]);

  return (
    <article className="turn" aria-label={turn.title}>
      <div className="turn-message">
        {spec.images.length > 0 && (
          <div className="turn-pictures">
            {spec.images.map((image) => (
              <Thumbnail key={image} id={image} />
            ))}
          </div>
        )}
        {spec.element && <ElementChip element={spec.element} />}
        {spec.request && <p className="turn-request selectable">{spec.request}</p>}
      </div>
      {latest.earlier > 0 && (
        <button type="button" className="turn-earlier" onClick={() => onViewSteps(id)}>
          {count(latest.earlier, "earlier step")}
        </button>
      )}
      {shown.map((step, place) => (
        <StepRow
          key={step.index}
          step={step}
          startedAt={turn.started_at ?? turn.created_at}
          above={shown[place - 1]}
          isUnfolded={unfolded.includes(step.index)}
          onToggle={toggle}
        />
      ))}
      {steps.error && <ProblemNote error={steps.error} />}
      <TurnOutcome turn={turn} onUnfold={onUnfold} />
    </article>
  );
});
