import { Sparkles } from "lucide-react";
import { useState } from "react";
import { create } from "zustand";
import { persist } from "zustand/middleware";
import { backend } from "../backend/commands";
import { asApiError } from "../backend/errors";
import type { ApiError, Runner } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { Button } from "../design/Button";
import { PillCard } from "../design/Pill";
import { ProblemNote } from "../design/Problem";
import { RUNNER_LABELS } from "../design/words";
import { EndpointFields } from "./EndpointFields";
import { CheckAgain, RunnerPicker } from "./RunnerPicker";
import { useRunners } from "./useRunners";

const useFirstStart = create(persist(() => ({ isAnswered: false }), { name: "first-start" }));

export function stopAskingForRunner() {
  useFirstStart.setState({ isAnswered: true });
}

/** Asks which runner to use, until that is chosen anywhere or put off. Nothing waits for the answer. */
export function FirstRunner() {
  const { isAnswered } = useFirstStart();
  const { value: settings } = useAnswer(backend.settings);
  return !isAnswered && settings?.runner === null && <Question />;
}

function Question() {
  const runners = useRunners();
  const [picked, setPicked] = useState<Runner>();
  const [error, setError] = useState<ApiError>();
  const ready = (runners.value ?? []).filter((status) => !status.problem).map((status) => status.runner);
  // The built-in runner is never suggested: once chosen, it would stay after an agent has been installed.
  const chosen = ready.find((runner) => runner === picked) ?? ready.find((runner) => runner !== "builtin");

  async function save(runner: Runner) {
    try {
      await backend.chooseRunner(runner);
      stopAskingForRunner();
    } catch (thrown) {
      setError(asApiError(thrown));
    }
  }

  const problem = error ?? runners.error;
  const actions = (
    <>
      <CheckAgain runners={runners} />
      <span className="spacer" />
      <Button look="outlined" onClick={stopAskingForRunner}>
        Not now
      </Button>
      {chosen && (
        <Button look="primary" onClick={() => save(chosen)}>
          Use {chosen === "api" ? "this model" : RUNNER_LABELS[chosen]}
        </Button>
      )}
    </>
  );
  return (
    <PillCard
      label="Choose a runner"
      icon={<Sparkles data-tone="accent" />}
      title="Choose a runner"
      actions={actions}
    >
      <p className="quiet">It adds knobs to your page when you ask. You can change it in Settings.</p>
      <RunnerPicker statuses={runners.value} chosen={chosen ?? null} onChoose={setPicked}>
        {(_, status) =>
          status?.endpoint && <EndpointFields endpoint={status.endpoint} onChanged={runners.refresh} />
        }
      </RunnerPicker>
      {problem && <ProblemNote error={problem} />}
    </PillCard>
  );
}
