import { FolderOpen, MessageCircle, PanelsTopLeft, Unlink } from "lucide-react";
import { type ReactNode, useCallback } from "react";
import type { OpenProject } from "../backend/types";
import { openChat } from "../chat/draft";
import { Button } from "../design/Button";
import { Empty } from "../design/Empty";
import { PickLayer } from "../pick/PickLayer";
import { pickProject } from "../projects/store";
import { SANDBOX } from "./LiveFrame";
import { Stage } from "./Stage";
import { Stuck } from "./Stuck";
import { attachPreview, type PreviewListener, reloadPage, usePreview } from "./store";
import "./Preview.css";

type PreviewProps = { project: OpenProject; listener: PreviewListener; children: ReactNode };

/** `children` may cover the page, which stays as it is beneath them. */
export function Preview({ project, listener, children }: PreviewProps) {
  const isAstray = usePreview((state) => state.isAstray);
  const attach = useCallback((frame: HTMLIFrameElement) => attachPreview(frame, listener), [listener]);
  const hasPage = project.address !== null;
  return (
    <main className="canvas">
      {hasPage && (
        <Stage overlay={<PickLayer />}>
          <iframe ref={attach} className="preview" title="Preview" sandbox={SANDBOX} />
        </Stage>
      )}
      {!hasPage && <NoPage name={project.name} />}
      {isAstray && <Astray />}
      <Stuck />
      {children}
    </main>
  );
}

function NoPage({ name }: { name: string }) {
  const action = (
    <div className="canvas-choices">
      <Button look="primary" onClick={openChat}>
        <MessageCircle />
        Ask for a first page
      </Button>
      <Button look="outlined" onClick={pickProject}>
        <FolderOpen />
        Open another folder…
      </Button>
    </div>
  );
  return (
    <div className="canvas-cover">
      <Empty icon={PanelsTopLeft} title="No page yet" action={action}>
        There is no HTML file in {name}. Describe a page in the chat, and it appears here.
      </Empty>
    </div>
  );
}

function Astray() {
  const action = (
    <Button look="outlined" onClick={reloadPage}>
      Back to the page
    </Button>
  );
  return (
    <div className="canvas-cover">
      <Empty icon={Unlink} title="This can’t be shown here" action={action}>
        The preview shows only the pages of this project, and that link leads somewhere else.
      </Empty>
    </div>
  );
}
