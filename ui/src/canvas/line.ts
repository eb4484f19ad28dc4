import { type FromPage, GREETING, isFromPage, type ToPage } from "../../bridge/protocol";

export type Line = { send: (message: ToPage) => void; close: () => void };

/** Answers the bridge of each document that the frame loads from `origin`. Only the newest is heard. */
export function openLine(
  frame: HTMLIFrameElement,
  origin: string,
  onMessage: (message: FromPage) => void,
): Line {
  let port: MessagePort | undefined;
  const ports: MessagePort[] = [];

  function answer(event: MessageEvent) {
    if (event.source !== frame.contentWindow || event.origin !== origin || event.data !== GREETING) return;
    const channel = new MessageChannel();
    port = channel.port1;
    ports.push(port);
    port.onmessage = ({ data }) => {
      // A greeting can overtake the last words of the document before, so that one is heard until this one speaks.
      for (const older of ports.splice(0, ports.indexOf(channel.port1))) older.close();
      if (isFromPage(data)) onMessage(data);
    };
    frame.contentWindow?.postMessage(GREETING, origin, [channel.port2]);
  }

  window.addEventListener("message", answer);
  return {
    send: (message) => port?.postMessage(message),
    close() {
      window.removeEventListener("message", answer);
      for (const open of ports) open.close();
    },
  };
}
