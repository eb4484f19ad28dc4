import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import "./Empty.css";

type EmptyProps = { icon: LucideIcon; title: string; children: ReactNode; action?: ReactNode };

/** Stands where there is nothing to show, and says how to get something. */
export function Empty({ icon: Icon, title, children, action }: EmptyProps) {
  return (
    <div className="empty">
      <span className="empty-icon">
        <Icon />
      </span>
      <h2 className="empty-title">{title}</h2>
      <p className="quiet">{children}</p>
      {action}
    </div>
  );
}
