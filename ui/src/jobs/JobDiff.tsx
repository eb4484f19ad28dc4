import { useCallback } from "react";
import { reader } from "../backend/reader";
import type { RunRecord } from "../backend/types";
import { Diff } from "../diff/Diff";
import { atIssueFirst } from "./overview";

export function JobDiff({ run: { id, hold } }: { run: RunRecord }) {
  const load = useCallback(async () => atIssueFirst(await reader.runDiff(id), hold), [id, hold]);
  return <Diff load={load} />;
}
