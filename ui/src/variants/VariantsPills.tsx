import { CircleAlert, LayoutGrid } from "lucide-react";
import type { RunRecord } from "../backend/types";
import { Button } from "../design/Button";
import { Pill } from "../design/Pill";
import { Spinner } from "../design/Spinner";
import { count } from "../design/words";
import { isActive } from "../jobs/overview";
import { useRuns } from "../jobs/runs";
import { useOverview } from "../jobs/store";
import { isUndecided, optionsOf, subjectOf, tallyOf } from "./sets";
import { discardAll, openComparison } from "./store";

/** One pill for each set that waits. */
export function VariantsPills() {
  const { runs } = useRuns();
  const { failures } = useOverview();
  const waiting = [...failures, ...[...runs.values()].filter(isUndecided)];
  const sets = new Map(waiting.flatMap((run) => (run.spec.variant ? [[run.spec.variant.set, run]] : [])));
  return [...sets].map(([set, run]) => (
    <SetPill key={set} run={run} options={optionsOf(run, runs.values())} />
  ));
}

function SetPill({ run, options }: { run: RunRecord; options: RunRecord[] }) {
  const resting = options.some(isUndecided) ? (
    <LayoutGrid data-tone="accent" />
  ) : (
    <CircleAlert data-tone="danger" />
  );
  return (
    <Pill role="group" aria-label="Directions">
      {options.some(isActive) ? <Spinner /> : resting}
      <span className="strong">{count(options.length, "direction")}</span>
      <span className="quiet truncated">{subjectOf(run)}</span>
      <span className="count figures" role="status">
        {tallyOf(options)}
      </span>
      <span className="pill-divider" />
      <Button onClick={() => openComparison(run.id)}>Compare</Button>
      <Button className="quiet" onClick={() => discardAll(options)}>
        Discard all
      </Button>
    </Pill>
  );
}
