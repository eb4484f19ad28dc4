import type { ComponentProps, ReactNode } from "react";
import "./Pill.css";

/** One line of news that floats over the page. */
export function Pill(props: ComponentProps<"div">) {
  return <div className="pill floating" {...props} />;
}

type CardProps = {
  label: string;
  icon: ReactNode;
  title: string;
  corner?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
};

/** A pill that has opened up, because the person has something to read and to decide. */
export function PillCard({ label, icon, title, corner, actions, children }: CardProps) {
  return (
    <section className="pill-card floating" aria-label={label}>
      <header className="pill-card-header">
        {icon}
        <h2 className="pill-card-title truncated" aria-live="polite">
          {title}
        </h2>
        {corner}
      </header>
      <div className="pill-card-body">{children}</div>
      {actions && <footer className="pill-card-actions">{actions}</footer>}
    </section>
  );
}
