// How numbers, times, lists and names are put into words.

import type { Runner } from "../backend/types";

export const RUNNER_LABELS: Record<Runner, string> = {
  claude: "Claude Code",
  codex: "Codex",
  api: "Local or API model",
  builtin: "Built-in",
};

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? "" : "s"}`;
}

/** "a, b, c and 2 more". */
export function listed(names: string[]): string {
  const shown = names.length > 4 ? [...names.slice(0, 3), `${names.length - 3} more`] : names;
  return new Intl.ListFormat("en-GB").format(shown);
}

/** A stopwatch's reading, such as "1:05". */
export function elapsed(milliseconds: number): string {
  const seconds = Math.max(0, Math.floor(milliseconds / 1000));
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

export function ago(time: number, now: number): string {
  const age = now - time;
  if (age < MINUTE) return "Just now";
  if (age < HOUR) return `${Math.floor(age / MINUTE)} min ago`;
  if (age < DAY) return `${count(Math.floor(age / HOUR), "hour")} ago`;
  if (age < 7 * DAY) return `${count(Math.floor(age / DAY), "day")} ago`;
  return new Date(time).toLocaleDateString("en-GB", { dateStyle: "medium" });
}

/** A date and a time of day, such as "2 Jan, 10:32". */
export function moment(time: number): string {
  return new Date(time).toLocaleString("en-GB", {
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  });
}

export function folderName(path: string): string {
  return path.split(/[/\\]/).at(-1) || path;
}

export function fileSize(bytes: number): string {
  const units = ["KB", "MB", "GB", "TB"];
  const power = Math.min(units.length, Math.max(1, Math.floor(Math.log2(bytes) / 10)));
  const amount = bytes / 1024 ** power;
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${units[power - 1]}`;
}

/** The number that typed text starts with, or NaN. A comma is a decimal point, unless it groups thousands. */
export function readNumber(text: string): number {
  const groupsThousands = /^\D*[1-9]\d{0,2}(,\d{3})+(?!\d)/.test(text);
  return Number.parseFloat(text.replace("−", "-").replaceAll(",", groupsThousands ? "" : "."));
}

/** Cuts text at its `backticks`. One without a partner stays text. */
export function splitCode(sentence: string): { text: string; isCode: boolean; start: number }[] {
  return Array.from(sentence.matchAll(/`([^`]+)`|[^`]+|`/g), (match) => ({
    text: match[1] ?? match[0],
    isCode: match[1] !== undefined,
    start: match.index,
  }));
}

/** A key with the platform's command modifier, such as "⌘S" or "Ctrl+S". */
export function commandKey(key: string): string {
  return navigator.userAgent.includes("Mac OS") ? `⌘${key.replace("Shift+", "⇧")}` : `Ctrl+${key}`;
}
