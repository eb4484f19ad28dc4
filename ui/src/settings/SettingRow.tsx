import type { ReactNode } from "react";

type SettingRowProps = { controlId?: string; label: string; note: string; children: ReactNode };

export function SettingRow({ controlId, label, note, children }: SettingRowProps) {
  return (
    <div className="setting">
      <div className="spacer">
        <label className="strong" htmlFor={controlId}>
          {label}
        </label>
        <p className="quiet">{note}</p>
      </div>
      {children}
    </div>
  );
}
