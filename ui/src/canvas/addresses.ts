// Between addresses and what people type and read.

import type { Route } from "../backend/types";

const MOST_SUGGESTIONS = 100;

export function readable(address: string): string {
  try {
    return decodeURI(address);
  } catch {
    return address;
  }
}

/** The routes that have every typed word in their address or their source. The closest match comes first. */
export function matching(routes: Route[], text: string): Route[] {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const found = routes.filter(({ address, page }) =>
    words.every((word) => `${readable(address)} ${page ?? ""}`.toLowerCase().includes(word)),
  );
  if (words.length > 0) found.sort((a, b) => a.address.length - b.address.length);
  return found.slice(0, MOST_SUGGESTIONS);
}

/** The URL that typed text stands for, where `current` is the one that is shown. */
export function typedUrl(text: string, current: string): URL | null {
  const typed = text.trim();
  const whole = /^(localhost|127\.0\.0\.1):\d/.test(typed) ? `http://${typed}` : typed;
  const address = /^(https?:\/\/|[?#])/i.test(whole) ? whole : `/${whole.replace(/^[/\\]+/, "")}`;
  return URL.canParse(address, current) ? new URL(address, current) : null;
}
