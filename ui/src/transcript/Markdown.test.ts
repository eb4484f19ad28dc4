import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { Markdown } from "./Markdown";

const inside = (text) =>
  renderToStaticMarkup(createElement(Markdown, { text })).replace(/^<div.*?>|<\/div>$/g, "");
const link = (address, text) =>
  `<a href="${address}" title="${address}" rel="noreferrer" draggable="false">${text}</a>`;

test.each([
  ["**Air** in `--air`", "<p><strong>Air</strong> in <code>--air</code></p>"],
  ["a <b onclick=x>b</b>", "<p>a &lt;b onclick=x&gt;b&lt;/b&gt;</p>"],
  ["[docs](https://example.com/a)", `<p>${link("https://example.com/a", "docs")}</p>`],
  ["![chart](https://example.com/a.png)", `<p>${link("https://example.com/a.png", "chart")}</p>`],
  [
    "[a](javascript:x) [b](file:///a) [c](//example.com) [d](style.css) [e](mailto:a@example.com)",
    "<p>a b c d e</p>",
  ],
  ["![](data:image/png;base64,AA)", "<p>Image</p>"],
])("%s", (text, html) => {
  expect(inside(text)).toBe(html);
});

test("what is too long or too deep to format is shown as it is", () => {
  expect(inside("*a* ".repeat(5000))).not.toContain("<em>");
  expect(inside(`${">".repeat(5000)} deep`)).toContain("deep");
});
