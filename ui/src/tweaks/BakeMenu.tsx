import { Stamp } from "lucide-react";
import { useState } from "react";
import type { ProjectPath } from "../backend/types";
import { Button } from "../design/Button";
import { Dialog } from "../design/Dialog";
import { Menu, MenuItem } from "../design/Menu";
import { count } from "../design/words";
import { requestBake } from "../jobs/store";
import { save, useTweaks } from "./store";

export function BakeMenu({ page }: { page: ProjectPath }) {
  const hasKnobs = useTweaks((state) => state.knobs?.some((knob) => knob.source === "declared"));
  const [isAsking, setAsking] = useState(false);
  if (!hasKnobs) return null;
  return (
    <>
      <Menu label="More">
        <MenuItem icon={Stamp} onSelect={() => setAsking(true)}>
          Bake…
        </MenuItem>
      </Menu>
      {isAsking && <BakeDialog page={page} onClose={() => setAsking(false)} />}
    </>
  );
}

function BakeDialog({ page, onClose }: { page: ProjectPath; onClose: () => void }) {
  const knobs = useTweaks((state) => state.knobs)?.filter((knob) => knob.source === "declared") ?? [];
  const unsaved = useTweaks((state) => state.drafts.size);
  const scripted = knobs.filter((knob) => knob.css === null).length;

  async function bake() {
    onClose();
    // Where saving fails, the engine refuses to bake, so no turned value is lost.
    await save();
    await requestBake(page);
  }

  return (
    <Dialog title={`Bake ${count(knobs.length, "knob")}?`} isAlert onClose={onClose}>
      <p>
        The page keeps its look, and its knobs and their wiring are removed from the source. You can undo
        this.
      </p>
      {unsaved > 0 && <p className="strong">{count(unsaved, "unsaved change")} will be saved first.</p>}
      {scripted > 0 && (
        <p className="quiet">An agent will bake the {count(scripted, "knob")} that a script drives.</p>
      )}
      <div className="dialog-actions">
        <Button onClick={onClose}>Cancel</Button>
        <Button look="primary" onClick={bake}>
          {unsaved > 0 ? "Save and bake" : "Bake"}
        </Button>
      </div>
    </Dialog>
  );
}
