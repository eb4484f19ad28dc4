// The places of a comparison: the present page, and each result in whatever state it is.

import { Check, CircleAlert, FileDiff, Maximize2, Minimize2 } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import { backend } from "../backend/commands";
import type { ApiError, Hold, Resolution, RunRecord, StageId } from "../backend/types";
import type { FrameGroup } from "../canvas/frameGroup";
import { useStage } from "../canvas/useStage";
import { Button, IconButton } from "../design/Button";
import { Log } from "../design/Log";
import { Problem, ProblemNote } from "../design/Problem";
import { Spinner } from "../design/Spinner";
import { useNow } from "../design/useNow";
import { count, elapsed } from "../design/words";
import { CancelButton, HoldReason, MergeOutlook, Resolutions, RetryButton } from "../jobs/JobActions";
import { activityOf, isActive, stageOf } from "../jobs/overview";
import { resolveRun } from "../jobs/store";
import { KnobField } from "../tweaks/KnobRow";
import { useTweaks } from "../tweaks/store";
import { OptionPage } from "./OptionPage";
import { DIRECTIONS } from "./sets";
import { useComparison } from "./store";
import { useHeldKnobs } from "./useHeldKnobs";
import "./Options.css";

export type Place = {
  name: string;
  group: FrameGroup;
  isEnlarged: boolean;
  onEnlarge: () => void;
  onEscape: () => void;
  /** Shows the job behind it. */
  onView?: () => void;
};

export function PresentOption({ place, origin }: { place: Place; origin: string }) {
  const revision = useComparison((state) => state.revision);
  const unsaved = useTweaks((state) => state.drafts.size);
  const note = unsaved > 0 ? `Your page, with ${count(unsaved, "unsaved change")}` : "Your page as it is";
  return (
    <Option
      place={place}
      note={note}
      foot={<p className="option-remark">Scroll any page, and the others follow.</p>}
    >
      <OptionPage key={revision} place={place} origin={origin} />
    </Option>
  );
}

export function ResultOption({ run, place }: { run: RunRecord; place: Place }) {
  if (run.hold) return <HeldOption run={run} hold={run.hold} place={place} />;
  return (
    <Option place={place} note={noteOf(run)}>
      {isActive(run) ? (
        <Progress run={run} />
      ) : (
        <Notice error={run.error ?? undefined}>
          {!run.error && <p className="quiet">{stageOf(run)}</p>}
          <RetryButton id={run.id} />
        </Notice>
      )}
    </Option>
  );
}

function HeldOption({ run, hold, place }: { run: RunRecord; hold: Hold; place: Place }) {
  const revision = useComparison((state) => state.revision);
  // biome-ignore lint/correctness/useExhaustiveDependencies: The stage is laid over the files of that revision.
  const open = useCallback((stage: StageId) => backend.stageResult(stage, run.id), [run.id, revision]);
  const { origin, error } = useStage(open);
  const { knobs, error: unreadable, turn, settle } = useHeldKnobs(run.id, revision);
  const choose = async (choice: Resolution) => (await settle()) && resolveRun(run.id, choice);
  // The first reason of a variant is that it is one.
  const reasons = hold.type === "review" ? hold.reasons.slice(run.spec.variant ? 1 : 0) : [];

  const keep = run.spec.variant && hold.type === "review" && (
    <Button look="primary" aria-label={`Keep ${place.name}`} onClick={() => choose("apply")}>
      <Check />
      Keep
    </Button>
  );
  const foot = (
    <>
      <div className="option-knobs">
        {knobs?.map((knob) => (
          <KnobField key={knob.name} knob={knob} draft={knob.draft} onTurn={(value) => turn(knob, value)} />
        ))}
        {unreadable && <ProblemNote error={unreadable} />}
      </div>
      {(!keep || reasons.length > 0) && (
        <div className="option-hold" role="status">
          <div className="option-reasons">
            <HoldReason hold={hold.type === "review" ? { ...hold, reasons } : hold} />
            <MergeOutlook hold={hold} />
          </div>
          {!keep && <Resolutions hold={hold} onChoose={choose} />}
        </div>
      )}
    </>
  );

  return (
    <Option place={place} note={noteOf(run)} action={keep} foot={foot}>
      {origin && (knobs || unreadable) ? (
        <OptionPage place={place} origin={origin} knobs={knobs} />
      ) : (
        <Notice error={error}>
          {!error && (
            <p className="option-doing quiet">
              <Spinner /> Opening the page
            </p>
          )}
        </Notice>
      )}
    </Option>
  );
}

type OptionProps = { place: Place; note: string; action?: ReactNode; foot?: ReactNode; children: ReactNode };

function Option({
  place: { name, isEnlarged, onEnlarge, onView },
  note,
  action,
  foot,
  children,
}: OptionProps) {
  return (
    <section className="option" aria-label={name} data-enlarged={isEnlarged || undefined}>
      <header className="option-header">
        <h3 className="option-name">{name}</h3>
        <p className="option-note truncated spacer">{note}</p>
        {onView && <IconButton icon={FileDiff} label={`Steps and changes of ${name}`} onClick={onView} />}
        <IconButton
          icon={isEnlarged ? Minimize2 : Maximize2}
          label={isEnlarged ? "Show all at one size" : `Enlarge ${name}`}
          onClick={onEnlarge}
        />
        {action}
      </header>
      <div className="option-page">{children}</div>
      <div className="option-foot">{foot}</div>
    </section>
  );
}

function Progress({ run }: { run: RunRecord }) {
  const now = useNow(500);
  return (
    <div className="option-notice" data-working>
      <p className="option-doing" role="status">
        <Spinner />
        <span className="strong truncated">{activityOf(run) ?? stageOf(run)}</span>
        <span className="quiet figures">{elapsed(now - (run.started_at ?? run.created_at))}</span>
      </p>
      <CancelButton run={run} />
    </div>
  );
}

function Notice({ error, children }: { error: ApiError | undefined; children: ReactNode }) {
  return (
    <div className="option-notice">
      {error && (
        <div className="option-problem" role="alert">
          <CircleAlert data-tone={error.code === "cannot_stage" ? "warning" : "danger"} />
          <Problem error={error} />
        </div>
      )}
      <Log text={error?.log ?? ""} />
      {children}
    </div>
  );
}

function noteOf({ spec: { variant }, hold }: RunRecord): string {
  if (variant) return DIRECTIONS[variant.direction];
  if (hold?.type !== "conflict") return "With this job applied";
  return hold.merge_obstacle ? "The job’s version" : "Merged with your edits";
}
