import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { RunId } from "../backend/types";
import { openRun, useOpenedRun } from "../jobs/runs";

export const useLayout = create(persist(() => ({ isSidebarOpen: false, tab: "jobs" }), { name: "layout" }));

export function setSidebarOpen(isSidebarOpen: boolean) {
  useLayout.setState({ isSidebarOpen });
}

export function showTab(tab: string) {
  useLayout.setState({ isSidebarOpen: true, tab });
}

export function showRun(id: RunId) {
  openRun(id);
  showTab("jobs");
}

/** The run that the person can see in the sidebar now. */
export function useShownRun(): RunId | null {
  const { id } = useOpenedRun();
  return useLayout(({ isSidebarOpen, tab }) => isSidebarOpen && tab === "jobs") ? id : null;
}
