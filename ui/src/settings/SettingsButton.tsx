import { Settings } from "lucide-react";
import { useState } from "react";
import { IconButton } from "../design/Button";
import { SettingsDialog } from "./SettingsDialog";

export function SettingsButton() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <IconButton icon={Settings} label="Settings" aria-haspopup="dialog" onClick={() => setOpen(true)} />
      {isOpen && <SettingsDialog onClose={() => setOpen(false)} />}
    </>
  );
}
