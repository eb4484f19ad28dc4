import { create } from "zustand";
import { backend } from "../backend/commands";
import type { Installation } from "../backend/types";
import { showError, showToast } from "../toast/store";

export const useInstallation = create<{ installation: Installation | null }>(() => ({ installation: null }));

export function readInstallation() {
  backend.installation().then(setInstallation, showError);
}

export function setInstallation(installation: Installation | null) {
  if (installation?.type === "done") showToast({ kind: "done", text: "Installed the packages" });
  useInstallation.setState({ installation });
}
