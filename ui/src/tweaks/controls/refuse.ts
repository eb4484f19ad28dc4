import { showToast } from "../../toast/store";

/** Says why typed text snapped back, and stands in for the value that it did not give. */
export function refuse(label: string, allowed: string): null {
  showToast({ kind: "note", text: `${label} takes ${allowed}` });
  return null;
}
