import * as Tooltip from "@radix-ui/react-tooltip";
import { useEffect } from "react";
import type { OpenProject } from "../backend/types";
import { Preview } from "../canvas/Preview";
import { ReloadOffer } from "../canvas/ReloadOffer";
import { BeforeAfter, BeforeAfterPill } from "../history/BeforeAfter";
import { ForceDialog } from "../history/ForceDialog";
import { JobPills } from "../jobs/JobPills";
import { useRuns } from "../jobs/runs";
import { InstallPill } from "../packages/InstallPill";
import { PickPill } from "../pick/PickButton";
import { StartScreen } from "../projects/StartScreen";
import { useProject } from "../projects/store";
import { BuildPill } from "../servers/BuildPill";
import { ServerCover } from "../servers/ServerCover";
import { ServerDialogs } from "../servers/ServerMenu";
import { FirstRunner } from "../settings/FirstRunner";
import { SettingsButton } from "../settings/SettingsButton";
import { Toast } from "../toast/Toast";
import { ComparePill } from "../tweaks/CompareButton";
import { Comparison } from "../variants/Comparison";
import { useComparison } from "../variants/store";
import { VariantsPills } from "../variants/VariantsPills";
import { Sidebar } from "./Sidebar";
import { showRun, useIsShown } from "./store";
import { TopBar } from "./TopBar";
import { enterProject, previewListener } from "./wiring";
import "./App.css";

export function App() {
  const project = useProject((state) => state.project);
  return (
    <Tooltip.Provider delayDuration={600}>
      {project && <Workspace key={project.root} project={project} />}
      {project === null && (
        <>
          <StartScreen welcome={<FirstRunner />} />
          <div className="start-corner">
            <SettingsButton />
          </div>
        </>
      )}
    </Tooltip.Provider>
  );
}

function Workspace({ project }: { project: OpenProject }) {
  useEffect(() => enterProject(project.root), [project.root]);
  const isShown = useIsShown();
  // Pills that stay would lie over a comparison's knobs.
  const isComparing = useComparison(({ id }) => id !== null) && project.serving.type === "ready";
  // Whoever has asked for a job has got past the question of a runner.
  const hasNoJobs = useRuns(({ runs, hasOlder }) => hasOlder === false && runs.size === 0);
  return (
    <div className="workspace">
      <TopBar project={project} />
      <div className="workspace-body">
        <Sidebar />
        {project.serving.type === "ready" ? (
          <Preview
            key={JSON.stringify([project.setup, project.serving])}
            project={project}
            listener={previewListener}
          >
            <Comparison project={project} onView={showRun} />
            <BeforeAfter />
          </Preview>
        ) : (
          <ServerCover project={project} />
        )}
        <div className="dock">
          {/* What comes and goes by itself is on top, so that no button moves from under the pointer. */}
          <ComparePill />
          <PickPill />
          <Toast />
          <ReloadOffer />
          <BuildPill />
          <InstallPill />
          <BeforeAfterPill />
          {hasNoJobs && project.serving.type === "ready" && <FirstRunner />}
          {!isComparing && <VariantsPills />}
          {!isComparing && <JobPills isShown={isShown} onView={showRun} />}
        </div>
      </div>
      <ForceDialog />
      <ServerDialogs project={project} />
    </div>
  );
}
