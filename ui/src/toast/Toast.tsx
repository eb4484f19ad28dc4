import { CircleAlert, CircleCheck, Info, Undo2, X } from "lucide-react";
import { useEffect, useState } from "react";
import { Button, IconButton } from "../design/Button";
import { Pill } from "../design/Pill";
import { Problem } from "../design/Problem";
import { dismissToast, type News, useToast } from "./store";
import "./Toast.css";

const READING_MS = 4000;
const ACTING_MS = 12_000;

const ICONS = {
  done: <CircleCheck data-tone="success" />,
  undone: <Undo2 className="quiet" />,
  note: <Info className="quiet" />,
};

export function Toast() {
  const toast = useToast((state) => state.toast);
  return (
    <div className="toast-slot" role="status" aria-label="Notification">
      {toast?.kind === "error" ? (
        <div key={toast.id} className="error-toast floating" role="alert">
          <CircleAlert data-tone="danger" />
          <Problem error={toast.error} />
          <IconButton icon={X} label="Dismiss" onClick={dismissToast} />
        </div>
      ) : (
        toast && <NewsToast key={toast.id} news={toast} />
      )}
    </div>
  );
}

function NewsToast({ news: { kind, text, actions = [] } }: { news: News }) {
  const [isAttended, setAttended] = useState(false);
  const lifetime = actions.length > 0 ? ACTING_MS : READING_MS;

  useEffect(() => {
    if (isAttended) return;
    const timer = setTimeout(dismissToast, lifetime);
    return () => clearTimeout(timer);
  }, [isAttended, lifetime]);

  return (
    <Pill
      onPointerMove={() => setAttended(true)}
      onPointerLeave={() => setAttended(false)}
      onFocus={() => setAttended(true)}
      onBlur={() => setAttended(false)}
    >
      {ICONS[kind]}
      <span className="toast-text strong truncated">{text}</span>
      {actions.length > 0 && <span className="pill-divider" />}
      {actions.map(({ label, run }) => (
        <Button key={label} onClick={run}>
          {label}
        </Button>
      ))}
    </Pill>
  );
}
