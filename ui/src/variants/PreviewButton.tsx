import { Columns2 } from "lucide-react";
import type { RunRecord } from "../backend/types";
import { Button } from "../design/Button";
import { openComparison } from "./store";

/** Shows a held result beside the present page. */
export function PreviewButton({ run, look }: { run: RunRecord; look: "plain" | "outlined" }) {
  return (
    <Button className="preview-button" look={look} onClick={() => openComparison(run.id)}>
      <Columns2 />
      {run.spec.variant ? "Compare" : "Preview"}
    </Button>
  );
}
