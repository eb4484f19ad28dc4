import { useLayoutEffect, useRef } from "react";
import "./Log.css";

const SLACK_PX = 8;

/** What a program printed, shown from its end. It stays put while the person reads further up. */
export function Log({ text }: { text: string }) {
  const log = useRef<HTMLPreElement>(null);
  const isAtEnd = useRef(true);
  useLayoutEffect(() => {
    if (text && isAtEnd.current) log.current?.scrollTo({ top: log.current.scrollHeight });
  }, [text]);
  if (!text) return null;
  return (
    <pre
      ref={log}
      className="log selectable"
      role="log"
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        isAtEnd.current = scrollHeight - scrollTop - clientHeight < SLACK_PX;
      }}
    >
      {text}
    </pre>
  );
}
