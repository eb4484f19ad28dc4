import * as Tabs from "@radix-ui/react-tabs";
import { HistoryPanel } from "../history/HistoryPanel";
import { useLayout } from "./store";
import "./Sidebar.css";

export function Sidebar() {
  if (!useLayout((state) => state.isSidebarOpen)) return null;
  return (
    <Tabs.Root defaultValue="history" asChild>
      <aside className="sidebar" aria-label="Sidebar">
        <Tabs.List className="sidebar-tabs">
          <Tabs.Trigger className="sidebar-tab" value="history">
            History
          </Tabs.Trigger>
        </Tabs.List>
        <Tabs.Content className="sidebar-panel" value="history" tabIndex={-1}>
          <HistoryPanel />
        </Tabs.Content>
      </aside>
    </Tabs.Root>
  );
}
