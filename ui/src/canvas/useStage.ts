import { useEffect, useState } from "react";
import { backend } from "../backend/commands";
import { asApiError } from "../backend/errors";
import type { ApiError, StageId } from "../backend/types";
import { showError } from "../toast/store";

/** It is empty while the stage starts. */
export type StageState = { id?: StageId; origin?: string; error?: ApiError };

/** Keeps the stage that `open` starts for as long as the component is there, and `open` is the same function. */
export function useStage(open: (id: StageId) => Promise<string>): StageState {
  const [state, setState] = useState<StageState>({});
  useEffect(() => {
    const id = crypto.randomUUID();
    let isWanted = true;
    open(id).then(
      (origin) => isWanted && setState({ id, origin }),
      (thrown) => isWanted && setState({ error: asApiError(thrown) }),
    );
    return () => {
      isWanted = false;
      setState({});
      backend.closeStage(id).catch(showError);
    };
  }, [open]);
  return state;
}
