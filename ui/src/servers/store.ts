import { useEffect } from "react";
import { create } from "zustand";
import { backend } from "../backend/commands";
import type { ApiError } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { askInChat } from "../chat/draft";
import { withEvidence } from "../chat/evidence";
import { showError } from "../toast/store";

const LINES_SENT = 40;
const LOG_INTERVAL_MS = 400;

export const useServerDialog = create<{ shown: "setup" | "log" | null }>(() => ({ shown: null }));

export const changeSetup = () => useServerDialog.setState({ shown: "setup" });
export const showServerLog = () => useServerDialog.setState({ shown: "log" });
export const closeServerDialog = () => useServerDialog.setState({ shown: null });
export const restartServer = () => backend.restartServer().catch(showError);

/** What the project's script has printed, kept up to date. */
export function useServerLog(): string {
  const { value = "", refresh } = useAnswer(backend.serverLog);
  useEffect(() => {
    const timer = setInterval(refresh, LOG_INTERVAL_MS);
    return () => clearInterval(timer);
  }, [refresh]);
  return value;
}

export function askToFix(error: ApiError, log: string) {
  const end = log.split("\n").slice(-LINES_SENT).join("\n");
  const request = `${error.message} Find the cause and fix it.`;
  askInChat(end ? withEvidence(request, "the command’s", [end]) : request);
}
