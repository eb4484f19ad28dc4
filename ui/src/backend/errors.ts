import type { ApiError } from "./types";

/** Tauri itself rejects with a bare string, for instance where an argument does not fit its type. */
export function asApiError(thrown: unknown): ApiError {
  if (typeof thrown === "object" && thrown !== null && "code" in thrown && "fix" in thrown)
    return thrown as ApiError;
  return { code: "internal", message: thrown instanceof Error ? thrown.message : String(thrown), fix: null };
}
