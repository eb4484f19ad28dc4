import { createJSONStorage } from "zustand/middleware";

/** Options for a store that outlives the interface's reload after a stuck page, and ends with the app. */
export function forSession<State>(name: string) {
  return { name, storage: createJSONStorage<State>(() => sessionStorage) };
}
