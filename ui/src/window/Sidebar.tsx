import * as Tabs from "@radix-ui/react-tabs";
import { AlmanacPanel } from "../almanac/AlmanacPanel";
import { ChatPanel } from "../chat/ChatPanel";
import { Button } from "../design/Button";
import { HistoryPanel } from "../history/HistoryPanel";
import { JobsPanel } from "../jobs/JobsPanel";
import { setTweaksOpen } from "../tweaks/store";
import { showJob, showTab, useLayout } from "./store";
import "./Sidebar.css";

export function Sidebar() {
  const { isSidebarOpen, tab } = useLayout();
  if (!isSidebarOpen) return null;
  const start = (
    <Button look="outlined" onClick={() => setTweaksOpen(true)}>
      Ask for a tweak
    </Button>
  );
  return (
    <Tabs.Root value={tab} onValueChange={showTab} asChild>
      <aside className="sidebar" aria-label="Sidebar">
        <Tabs.List className="sidebar-tabs">
          <Tabs.Trigger className="sidebar-tab" value="chat">
            Chat
          </Tabs.Trigger>
          <Tabs.Trigger className="sidebar-tab" value="jobs">
            Jobs
          </Tabs.Trigger>
          <Tabs.Trigger className="sidebar-tab" value="history">
            History
          </Tabs.Trigger>
          <Tabs.Trigger className="sidebar-tab" value="almanac">
            Almanac
          </Tabs.Trigger>
        </Tabs.List>
        <Tabs.Content className="sidebar-panel" value="chat" tabIndex={-1}>
          <ChatPanel onViewSteps={showJob} />
        </Tabs.Content>
        <Tabs.Content className="sidebar-panel" value="jobs" tabIndex={-1}>
          <JobsPanel start={start} />
        </Tabs.Content>
        <Tabs.Content className="sidebar-panel" value="history" tabIndex={-1}>
          <HistoryPanel />
        </Tabs.Content>
        <Tabs.Content className="sidebar-panel" value="almanac" tabIndex={-1}>
          <AlmanacPanel />
        </Tabs.Content>
      </aside>
    </Tabs.Root>
  );
}
