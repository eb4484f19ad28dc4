// Overhears the socket through which a dev server updates the page. No server has another way to tell an outsider.

import { isRecord } from "./protocol";

const SOCKETS = /vite-hmr|\/_next\/(webpack-)?hmr|\/ws$/;

/** `onUpdate` runs before the new code does, so whatever is still wrong is thrown after it. */
export function watchHotUpdates(onUpdate: () => void, onFailure: (message: string) => void) {
  function hear({ data }: MessageEvent) {
    const news = parsed(data);
    if (changesScripts(news)) onUpdate();
    else if (news.type === "error" && isRecord(news.err)) onFailure(String(news.err.message));
  }

  window.WebSocket = new Proxy(WebSocket, {
    construct(base, given, kind) {
      const socket: WebSocket = Reflect.construct(base, given, kind);
      if (given.some((part) => SOCKETS.test(String(part)))) socket.addEventListener("message", hear);
      return socket;
    },
  });
}

/** Vite sends `update`, Next.js `building` and webpack's own server `invalid`. */
function changesScripts({ type, action, updates }: Record<string, unknown>): boolean {
  if (type === "update" && Array.isArray(updates))
    return updates.some((update) => !/\.(s?css|sass|less)(\?|$)/.test(update?.path));
  return (type ?? action) === "building" || type === "invalid";
}

function parsed(data: unknown): Record<string, unknown> {
  try {
    const news: unknown = JSON.parse(String(data));
    return isRecord(news) ? news : {};
  } catch {
    return {};
  }
}
