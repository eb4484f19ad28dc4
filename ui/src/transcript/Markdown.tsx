// An agent's words are untrusted: HTML in them is shown as text, nothing is loaded, and only web links work.

import { createContext, type MouseEvent, memo, type ReactNode, useContext } from "react";
import render, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";
import { reader } from "../backend/reader";
import "./Markdown.css";

/** Parsing blocks the window, and some texts take time by the square of their length. */
const LONGEST = 12_000;

/** Gives what to do for a link that is not to the web, where there is anything. */
export const LocalLinks = createContext<(address: string) => (() => void) | undefined>(() => undefined);

const COMPONENTS: Components = {
  a: ({ href, children }) => <Link address={href}>{children}</Link>,
  img: ({ src, alt }) => <Link address={src}>{alt || "Image"}</Link>,
};

export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return <div className="markdown selectable">{format(text) ?? <p>{text}</p>}</div>;
});

function format(text: string): ReactNode {
  if (text.length > LONGEST) return null;
  try {
    return render({ children: text, components: COMPONENTS, remarkPlugins: [remarkGfm] });
  } catch {
    // Thousands of nested quotes overflow the parser's stack.
    return null;
  }
}

function Link({ address, children }: { address: string | undefined; children: ReactNode }) {
  const followLocal = useContext(LocalLinks);
  if (!address) return children;
  if (!/^https?:\/\//.test(address)) {
    const follow = followLocal(address);
    return follow ? (
      <button type="button" className="local-link" onClick={follow}>
        {children}
      </button>
    ) : (
      children
    );
  }
  const open = (event: MouseEvent) => {
    event.preventDefault();
    reader.openInBrowser(address);
  };
  return (
    <a href={address} title={address} rel="noreferrer" draggable={false} onClick={open}>
      {children}
    </a>
  );
}
