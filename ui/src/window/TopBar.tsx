import { PanelLeft } from "lucide-react";
import type { OpenProject } from "../backend/types";
import { PageControls } from "../canvas/PageControls";
import { WidthControls } from "../canvas/WidthControls";
import { IconButton } from "../design/Button";
import { PickButton } from "../pick/PickButton";
import { ProjectMenu } from "../projects/ProjectMenu";
import { SettingsButton } from "../settings/SettingsButton";
import { TweaksPopover } from "../tweaks/TweaksPopover";
import { setSidebarOpen, useLayout } from "./store";
import "./TopBar.css";

export function TopBar({ project }: { project: OpenProject }) {
  const { isSidebarOpen } = useLayout();
  return (
    <header className="top-bar">
      <div className="top-bar-part">
        <IconButton
          icon={PanelLeft}
          label="Sidebar"
          aria-expanded={isSidebarOpen}
          onClick={() => setSidebarOpen(!isSidebarOpen)}
        />
        <ProjectMenu project={project} />
      </div>
      <nav className="top-bar-part" aria-label="Pages">
        <PageControls project={project} />
        <WidthControls />
      </nav>
      <div className="top-bar-part">
        <SettingsButton />
        <PickButton />
        <TweaksPopover />
      </div>
    </header>
  );
}
