/** The project path that a URL's path spells: `/my%20site/a.css` gives `my site/a.css`. */
export function decodePath(pathname: string): string {
  const path = pathname.replace(/\/+/g, "/").replace(/^\//, "");
  try {
    return decodeURIComponent(path);
  } catch {
    // A percent sign that starts no escape is part of the name.
    return path;
  }
}
