import { create } from "zustand";
import { server } from "../backend/server";
import { openRun, readRuns, updateRuns, useOpenedRun, watchRuns } from "../jobs/runs";

export const useConnection = create(() => ({ isLost: false }));

export function connect() {
  watchRuns({ root: null });
  server.subscribe(
    (notice) => notice.type === "runs" && updateRuns(notice.runs),
    (isConnected) => {
      useConnection.setState({ isLost: !isConnected });
      // Whatever happened before this connection was not heard.
      if (isConnected) readRuns();
    },
  );

  // The address names the open job, so that a reload stays on it.
  openRun(location.hash.slice(1) || null);
  useOpenedRun.subscribe(({ id }) => history.replaceState(null, "", id ? `#${id}` : location.pathname));
}
