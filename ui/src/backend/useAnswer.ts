import { useCallback, useEffect, useState } from "react";
import { asApiError } from "./errors";
import type { ApiError } from "./types";

/**
 * Asks the backend, and again whenever `ask` is another function or `refresh` is called. The last answer
 * stays until the next one is there, and an answer that has been overtaken is dropped.
 */
export function useAnswer<T>(ask: () => Promise<T>) {
  const [answer, setAnswer] = useState<{ value?: T; error?: ApiError }>({});
  const [round, setRound] = useState(0);
  const [answeredRound, setAnsweredRound] = useState(-1);

  useEffect(() => {
    let isLatest = true;
    ask()
      .then(
        (value) => isLatest && setAnswer({ value }),
        (thrown) => isLatest && setAnswer({ error: asApiError(thrown) }),
      )
      .then(() => isLatest && setAnsweredRound(round));
    return () => {
      isLatest = false;
    };
  }, [ask, round]);

  return {
    ...answer,
    isAsking: answeredRound !== round,
    refresh: useCallback(() => setRound((last) => last + 1), []),
  };
}
