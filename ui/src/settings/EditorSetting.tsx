import { useId } from "react";
import { TextField } from "../design/TextField";
import { SettingRow } from "./SettingRow";

type EditorSettingProps = { editor: string | null; onChange: (editor: string | null) => void };

export function EditorSetting({ editor, onChange }: EditorSettingProps) {
  const id = useId();
  return (
    <section className="settings-section" aria-label="Preview">
      <h3 className="overline">Preview</h3>
      <SettingRow controlId={id} label="Editor" note="The command or path that opens a page’s source.">
        <TextField
          id={id}
          className="field"
          placeholder="Automatic"
          value={editor ?? ""}
          onCommit={(text) => onChange(text.trim() || null)}
        />
      </SettingRow>
    </section>
  );
}
