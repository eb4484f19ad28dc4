import { useLayoutEffect, useRef } from "react";
import "./Log.css";

/** What a program printed, shown from its end. */
export function Log({ text }: { text: string }) {
  const log = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    if (text) log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [text]);
  if (!text) return null;
  return (
    <pre ref={log} className="log selectable" role="log">
      {text}
    </pre>
  );
}
