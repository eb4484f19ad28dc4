import { MonitorCog, RotateCw, ScrollText } from "lucide-react";
import { useEffect } from "react";
import type { OpenProject } from "../backend/types";
import { Dialog } from "../design/Dialog";
import { Log } from "../design/Log";
import { MenuItem } from "../design/Menu";
import { SetupForm } from "./SetupForm";
import {
  changeSetup,
  closeServerDialog,
  restartServer,
  showServerLog,
  useServerDialog,
  useServerLog,
} from "./store";
import "./ServerMenu.css";

const SCRIPTS = {
  serve: { restart: "Restart the dev server", log: "Dev server log" },
  build: { restart: "Build again", log: "Build log" },
};

function wordsFor({ setup: { way } }: OpenProject) {
  return way.type === "serve" || way.type === "build" ? SCRIPTS[way.type] : undefined;
}

export function ServerMenuItems({ project }: { project: OpenProject }) {
  const words = wordsFor(project);
  return (
    <>
      {words && (
        <>
          <MenuItem icon={RotateCw} onSelect={restartServer}>
            {words.restart}
          </MenuItem>
          <MenuItem icon={ScrollText} onSelect={showServerLog}>
            {words.log}
          </MenuItem>
        </>
      )}
      <MenuItem icon={MonitorCog} onSelect={changeSetup}>
        Show it another way…
      </MenuItem>
    </>
  );
}

/** What those items open. */
export function ServerDialogs({ project }: { project: OpenProject }) {
  const shown = useServerDialog((state) => state.shown);
  const words = wordsFor(project);
  useEffect(() => closeServerDialog, []);
  if (shown === "setup") {
    return (
      <Dialog title={`How should Fettle show ${project.name}?`} onClose={closeServerDialog}>
        <SetupForm project={project} onChosen={closeServerDialog} />
      </Dialog>
    );
  }
  return shown === "log" && words && <LogDialog title={words.log} />;
}

function LogDialog({ title }: { title: string }) {
  const log = useServerLog();
  return (
    <Dialog title={title} onClose={closeServerDialog}>
      <div className="server-log">
        <Log text={log || "Nothing has been printed yet."} />
      </div>
    </Dialog>
  );
}
