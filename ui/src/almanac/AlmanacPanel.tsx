import { FilePlus2, FileText, RefreshCw, Sprout } from "lucide-react";
import { useEffect, useState } from "react";
import { backend } from "../backend/commands";
import type { Almanac, ProjectPath } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { Button, Hint } from "../design/Button";
import { ProblemNote } from "../design/Problem";
import { useHistory } from "../history/store";
import { queueJob } from "../jobs/store";
import { IngestDialog } from "./IngestDialog";
import { PageReader } from "./PageReader";
import { StartAlmanac } from "./StartAlmanac";
import "./AlmanacPanel.css";

export function AlmanacPanel() {
  const { value: almanac, error, refresh } = useAnswer(backend.almanac);
  const [opened, setOpened] = useState<ProjectPath | null>(null);
  const [isIngesting, setIngesting] = useState(false);
  useEffect(() => {
    // Whoever comes back to the window may have edited the pages elsewhere.
    addEventListener("focus", refresh);
    const stop = useHistory.subscribe((state, last) => state.revision !== last.revision && refresh());
    return () => {
      removeEventListener("focus", refresh);
      stop();
    };
  }, [refresh]);

  if (error) return <ProblemNote error={error} />;
  if (almanac === undefined) return null;
  if (almanac === null) return <StartAlmanac />;
  return (
    <>
      <Contents almanac={almanac} onOpen={setOpened} />
      <footer className="almanac-actions">
        <Hint text="Fold in a brand guide, notes or other files">
          <Button aria-haspopup="dialog" onClick={() => setIngesting(true)}>
            <FilePlus2 />
            Ingest…
          </Button>
        </Hint>
        <Hint text="Fold in the chats and changes since the last sync">
          <Button onClick={() => queueJob(() => backend.ingest([]))}>
            <RefreshCw />
            Sync
          </Button>
        </Hint>
        <Hint text="Mend stale, repeated or unlinked pages">
          <Button onClick={() => queueJob(backend.garden)}>
            <Sprout />
            Garden
          </Button>
        </Hint>
      </footer>
      {opened && <PageReader pages={almanac.pages} path={opened} onOpen={setOpened} />}
      {isIngesting && <IngestDialog onClose={() => setIngesting(false)} />}
    </>
  );
}

type ContentsProps = { almanac: Almanac; onOpen: (path: ProjectPath) => void };

function Contents({ almanac: { pages, topics, faults }, onOpen }: ContentsProps) {
  const rows = (paths: ProjectPath[]) =>
    paths
      .flatMap((path) => pages.find((page) => page.path === path) ?? [])
      .map(({ path, title }) => (
        <Button key={path} className="almanac-row" onClick={() => onOpen(path)}>
          <FileText className="quiet" />
          <span className="truncated">{title}</span>
        </Button>
      ));
  const unlisted = pages.filter(({ path }) => !topics.some((topic) => topic.pages.includes(path)));
  return (
    <nav className="almanac-contents" aria-label="Almanac">
      {rows(unlisted.map(({ path }) => path))}
      {topics.map(({ name, about, pages: paths }) => (
        <section key={name}>
          <h3 className="overline">{name}</h3>
          <p className="quiet">{about}</p>
          {rows(paths)}
        </section>
      ))}
      {faults.length > 0 && (
        <ProblemNote
          tone="warning"
          error={{ code: "bad_input", message: faults.slice(0, 3).join(" "), fix: "Garden mends this." }}
        />
      )}
    </nav>
  );
}
