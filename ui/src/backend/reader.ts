import { isTauri } from "@tauri-apps/api/core";
import { backend } from "./commands";
import { server } from "./server";

type Reader = Pick<typeof backend, "runs" | "runDiff" | "steps" | "image" | "openInBrowser">;

/** All that it takes to watch jobs, the same in the window and in a browser. */
export const reader: Reader = isTauri() ? backend : server;
