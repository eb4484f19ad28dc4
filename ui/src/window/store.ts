import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { ChatId, RunId, RunRecord } from "../backend/types";
import { currentDraft, useDraft } from "../chat/draft";
import { showChat } from "../chat/store";
import { openRun, useOpenedRun, useRuns } from "../jobs/runs";

export const useLayout = create(persist(() => ({ isSidebarOpen: false, tab: "chat" }), { name: "layout" }));

export function setSidebarOpen(isSidebarOpen: boolean) {
  useLayout.setState({ isSidebarOpen });
}

export function showTab(tab: string) {
  useLayout.setState({ isSidebarOpen: true, tab });
}

/** A turn is shown in its chat. */
export function showRun(id: RunId) {
  const chat = useRuns.getState().runs.get(id)?.spec.chat;
  if (!chat) return showJob(id);
  showChat(chat);
  showTab("chat");
}

export function showJob(id: RunId) {
  openRun(id);
  showTab("jobs");
}

export function isChatOpen(): boolean {
  const { isSidebarOpen, tab } = useLayout.getState();
  return isSidebarOpen && tab === "chat";
}

export function isChatShown(chat: ChatId | null): boolean {
  return isChatOpen() && chat !== null && chat === currentDraft().chat;
}

/** Tells whether the person can see a run in the sidebar now, and renders again when that changes. */
export function useIsShown(): (run: RunRecord) => boolean {
  const { isSidebarOpen, tab } = useLayout();
  const { id } = useOpenedRun();
  const chat = useDraft((draft) => draft.chat);
  return (run) =>
    (isSidebarOpen && tab === "jobs" && run.id === id) || (run.spec.chat === chat && isChatShown(chat));
}
