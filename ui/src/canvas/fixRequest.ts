import type { PageError } from "../../bridge/protocol";
import { withEvidence } from "../chat/evidence";

export function fixRequest(errors: PageError[]): string {
  const texts = errors.map(({ message, place }) => (place ? `${message}\nat ${place}` : message));
  const subject = errors.length === 1 ? "this error" : "these errors";
  return withEvidence(`Find the cause of ${subject} and fix it.`, "the page’s", texts);
}
