import { RotateCw, X } from "lucide-react";
import { Button, IconButton } from "../design/Button";
import { Pill } from "../design/Pill";
import { declineReload, reloadPage, usePreview } from "./store";

export function ReloadOffer() {
  if (!usePreview((state) => state.isReloadOffered)) return null;
  return (
    <Pill role="status">
      <RotateCw data-tone="accent" />
      <span className="strong truncated">This page has changed</span>
      <span className="pill-divider" />
      <Button onClick={reloadPage}>Reload</Button>
      <IconButton icon={X} label="Not now" onClick={declineReload} />
    </Pill>
  );
}
