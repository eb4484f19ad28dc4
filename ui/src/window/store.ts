import { create } from "zustand";
import { persist } from "zustand/middleware";

export const useLayout = create(persist(() => ({ isSidebarOpen: false }), { name: "layout" }));

export function setSidebarOpen(isSidebarOpen: boolean) {
  useLayout.setState({ isSidebarOpen });
}
