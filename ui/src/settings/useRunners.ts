import { useEffect } from "react";
import { backend } from "../backend/commands";
import { useAnswer } from "../backend/useAnswer";

export type Runners = ReturnType<typeof useRunners>;

/** Whether each runner is ready. */
export function useRunners() {
  const runners = useAnswer(backend.runners);
  // The usual fix for a runner is a command in a terminal, so coming back is the moment to look again.
  useEffect(() => {
    window.addEventListener("focus", runners.refresh);
    return () => window.removeEventListener("focus", runners.refresh);
  }, [runners.refresh]);
  return runners;
}
