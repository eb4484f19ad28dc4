import { useEffect, useState } from "react";
import { useStore } from "zustand";
import { reader } from "../backend/reader";
import type { RunRecord } from "../backend/types";
import { followSteps } from "./steps";

/** Follows one run's steps for as long as the component lives. */
export function useSteps(run: RunRecord) {
  const [follower] = useState(() => followSteps((query) => reader.steps(run.id, query)));
  // biome-ignore lint/correctness/useExhaustiveDependencies: News of the run is the signal that it has new steps.
  useEffect(() => void follower.refresh(), [follower, run]);
  return { follower, steps: useStore(follower.store) };
}
