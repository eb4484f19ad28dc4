import { CircleAlert, X } from "lucide-react";
import { useState } from "react";
import type { ApiError } from "../backend/types";
import { Button, IconButton } from "../design/Button";
import { Log } from "../design/Log";
import { Pill, PillCard } from "../design/Pill";
import { Problem } from "../design/Problem";
import { Spinner } from "../design/Spinner";
import { useProject } from "../projects/store";
import { askToFix, restartServer, useServerLog } from "./store";

/** How a build is doing while the last good page stays in view. */
export function BuildPill() {
  const rebuild = useProject(({ project }) => (project?.serving.type === "ready" ? project.rebuild : null));
  if (rebuild?.type === "failed") return <Failure error={rebuild.error} />;
  return (
    rebuild && (
      <Pill role="status">
        <Spinner />
        <span className="quiet">Building…</span>
      </Pill>
    )
  );
}

function Failure({ error }: { error: ApiError }) {
  const log = useServerLog();
  const [isDismissed, setDismissed] = useState(false);
  if (isDismissed) return null;
  return (
    <PillCard
      label="Failed build"
      icon={<CircleAlert data-tone="danger" />}
      title="Showing the last good build"
      corner={
        <>
          <Button onClick={() => askToFix(error, log)}>Send to chat</Button>
          <Button onClick={restartServer}>Try again</Button>
          <IconButton icon={X} label="Dismiss" onClick={() => setDismissed(true)} />
        </>
      }
    >
      <Problem error={error} />
      <Log text={log} />
    </PillCard>
  );
}
