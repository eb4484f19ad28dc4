import { Folder, FolderOpen, FolderX, X } from "lucide-react";
import type { ReactNode } from "react";
import logo from "../../../icons/icon.svg";
import { backend } from "../backend/commands";
import type { RecentProject } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { Button, IconButton } from "../design/Button";
import { ProblemNote } from "../design/Problem";
import { useNow } from "../design/useNow";
import { ago } from "../design/words";
import { openProject, openSample, pickProject, refuse, useProject } from "./store";
import "./StartScreen.css";

/** `welcome` stands in for the recent projects until there are some. */
export function StartScreen({ welcome }: { welcome: ReactNode }) {
  const recent = useAnswer(backend.recentProjects);
  const error = useProject((state) => state.error) ?? recent.error;
  // The screen is centred, so it waits for its list and does not jump.
  if (!recent.value && !recent.error) return null;
  return (
    <main className="start">
      <header className="start-header">
        <img src={logo} alt="" width={64} height={64} draggable={false} />
        <h1 className="start-title">Fettle</h1>
        <p className="quiet">Open a folder of HTML and tune its design by hand.</p>
      </header>
      <div className="start-actions">
        <Button look="primary" onClick={pickProject}>
          <FolderOpen />
          Open folder…
        </Button>
        <Button look="outlined" onClick={openSample}>
          Try the sample
        </Button>
      </div>
      {error && <ProblemNote error={error} />}
      {recent.value?.length === 0 && welcome}
      {recent.value && recent.value.length > 0 && (
        <section className="recent" aria-label="Recent projects">
          <h2 className="overline">Recent</h2>
          <ul>
            {recent.value.map((project) => (
              <RecentRow key={project.root} project={project} onForgotten={recent.refresh} />
            ))}
          </ul>
        </section>
      )}
    </main>
  );
}

function RecentRow({ project, onForgotten }: { project: RecentProject; onForgotten: () => void }) {
  const now = useNow(30_000);
  return (
    <li className="recent-row" data-missing={project.missing || undefined}>
      <Button className="recent-open" disabled={project.missing} onClick={() => openProject(project.root)}>
        {project.missing ? <FolderX /> : <Folder />}
        <span className="recent-text">
          <span className="recent-name truncated">{project.name}</span>
          <span className="recent-root truncated">{project.root}</span>
        </span>
        <span className="recent-when">
          {project.missing ? "Moved or deleted" : ago(project.opened_at, now)}
        </span>
      </Button>
      <IconButton
        className="recent-forget"
        icon={X}
        label={`Forget ${project.name}`}
        onClick={() => backend.forgetProject(project.root).then(onForgotten, refuse)}
      />
    </li>
  );
}
