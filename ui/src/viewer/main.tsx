import "@fontsource-variable/inter/wght.css";
import "../design/tokens.css";
import "../design/base.css";
import { createRoot } from "react-dom/client";
import { connect } from "./connection";
import { Viewer } from "./Viewer";

connect();
const root = document.getElementById("root");
if (root) createRoot(root).render(<Viewer />);
