import { ChevronLeft, ChevronRight, CodeXml, RotateCw, SquareArrowOutUpRight } from "lucide-react";
import { backend } from "../backend/commands";
import type { OpenProject } from "../backend/types";
import { IconButton } from "../design/Button";
import { showError } from "../toast/store";
import { AddressField } from "./AddressField";
import { PageErrors } from "./PageErrors";
import { reloadPage, retrace, usePreview } from "./store";

export function PageControls({ project }: { project: OpenProject }) {
  const { address, page, trail, isAstray } = usePreview();
  return (
    <>
      <IconButton
        icon={ChevronLeft}
        label="Go back"
        disabled={trail.place < 1 && !isAstray}
        onClick={() => (isAstray ? reloadPage() : retrace(-1))}
      />
      <IconButton
        icon={ChevronRight}
        label="Go forward"
        disabled={trail.place === trail.stops.length - 1}
        onClick={() => retrace(1)}
      />
      <IconButton icon={RotateCw} label="Reload page" disabled={!address} onClick={reloadPage} />
      <AddressField project={project}>
        <PageErrors />
        <IconButton
          icon={CodeXml}
          label={`Open ${page ?? "the source"} in your editor`}
          disabled={!page}
          onClick={() => page && backend.openInEditor(page).catch(showError)}
        />
        <IconButton
          icon={SquareArrowOutUpRight}
          label="Open in browser"
          disabled={!address}
          onClick={() => backend.openInBrowser(project.origin + address).catch(showError)}
        />
      </AddressField>
    </>
  );
}
