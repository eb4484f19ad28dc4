import { Check, CircleAlert, Copy } from "lucide-react";
import { useState } from "react";
import type { ApiError } from "../backend/types";
import { splitCode } from "./words";
import "./Problem.css";

/** An error in a tinted box. */
export function ProblemNote({ error, tone = "danger" }: { error: ApiError; tone?: "danger" | "warning" }) {
  return (
    <div className={`problem-note ${tone}`} role={tone === "danger" ? "alert" : "note"}>
      <CircleAlert data-tone={tone} />
      <Problem error={error} />
    </div>
  );
}

/** An error's cause, then its fix with the commands ready to copy. */
export function Problem({ error }: { error: ApiError }) {
  return (
    <div className="problem selectable">
      <p>
        {splitCode(error.message).map(({ text, isCode, start }) =>
          isCode ? <code key={start}>{text}</code> : text,
        )}
      </p>
      {error.fix && (
        <p className="quiet">
          {splitCode(error.fix).map(({ text, isCode, start }) =>
            isCode ? <Command key={start} text={text} /> : text,
          )}
        </p>
      )}
    </div>
  );
}

function Command({ text }: { text: string }) {
  const [isCopied, setCopied] = useState(false);
  return (
    <button
      type="button"
      className="command"
      aria-label={`${isCopied ? "Copied" : "Copy"} ${text}`}
      onClick={() => navigator.clipboard.writeText(text).then(() => setCopied(true))}
      onBlur={() => setCopied(false)}
    >
      <code>{text}</code>
      {isCopied ? <Check data-tone="success" /> : <Copy />}
    </button>
  );
}
