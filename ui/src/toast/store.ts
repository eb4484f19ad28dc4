import { create } from "zustand";
import { asApiError } from "../backend/errors";
import type { ApiError } from "../backend/types";

type Action = { label: string; run: () => unknown };
export type News = { kind: "done" | "undone" | "note"; text: string; actions?: Action[] };
export type Toast = { id: number } & (News | { kind: "error"; error: ApiError });

/** There is one toast at a time: the newest. */
export const useToast = create<{ toast: Toast | null }>(() => ({ toast: null }));

let lastId = 0;

export function showToast(news: News) {
  useToast.setState({ toast: { id: ++lastId, ...news } });
}

export function showError(thrown: unknown) {
  useToast.setState({ toast: { id: ++lastId, kind: "error", error: asApiError(thrown) } });
}

export function dismissToast() {
  useToast.setState({ toast: null });
}
