import { type ComponentType, StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "@/index.css";

// No import names a section, so none can be found by following imports.
const sections = import.meta.glob<ComponentType>("./sections/*.tsx", { eager: true, import: "default" });

createRoot(document.getElementById("root") as HTMLElement).render(
  <StrictMode>
    {Object.entries(sections).map(([file, Section]) => (
      <Section key={file} />
    ))}
  </StrictMode>,
);
