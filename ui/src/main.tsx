import "@fontsource-variable/inter/wght.css";
import "./design/tokens.css";
import "./design/base.css";
import { createRoot } from "react-dom/client";
import { App } from "./window/App";
import { connectToBackend } from "./window/wiring";

connectToBackend();
const root = document.getElementById("root");
if (root) createRoot(root).render(<App />);
