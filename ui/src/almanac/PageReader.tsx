import { useCallback } from "react";
import { decodePath } from "../../bridge/paths";
import { backend } from "../backend/commands";
import type { AlmanacPage, ProjectPath } from "../backend/types";
import { useAnswer } from "../backend/useAnswer";
import { Dialog } from "../design/Dialog";
import { ProblemNote } from "../design/Problem";
import { LocalLinks, Markdown } from "../transcript/Markdown";

type PageReaderProps = {
  pages: AlmanacPage[];
  path: ProjectPath;
  onOpen: (path: ProjectPath | null) => void;
};

export function PageReader({ pages, path, onOpen }: PageReaderProps) {
  const { value, error } = useAnswer(useCallback(() => backend.almanacPage(path), [path]));

  function follow(address: string) {
    const url = URL.parse(address, `file:///${encodeURI(path)}`);
    const page = pages.find((page) => url && page.path === decodePath(url.pathname));
    return page && (() => onOpen(page.path));
  }

  return (
    <Dialog title={path} onClose={() => onOpen(null)}>
      {error && <ProblemNote error={error} />}
      <article key={path} className="almanac-page">
        <LocalLinks value={follow}>
          <Markdown text={value ?? ""} />
        </LocalLinks>
      </article>
    </Dialog>
  );
}
