import { decodePath } from "../../bridge/paths";
import type { ProjectPath } from "../backend/types";

export function addressOf(origin: string, page: ProjectPath): string {
  return `${origin}/${page.split("/").map(encodeURIComponent).join("/")}`;
}

/** The page that the preview's server answers a URL's path with. A folder means its `index.html`. */
export function pageAt(pathname: string, pages: ProjectPath[]): ProjectPath {
  const path = decodePath(pathname);
  if (path !== "" && !path.endsWith("/")) return path;
  return (
    [`${path}index.html`, `${path}index.htm`].find((index) => pages.includes(index)) ?? `${path}index.html`
  );
}
