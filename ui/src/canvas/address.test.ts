import { expect, test } from "vitest";
import { addressOf, pageAt } from "./address";

const pages = ["index.html", "docs/index.html", "old/index.htm", "about.html"];

test.each([
  ["/", "index.html"],
  ["/docs/", "docs/index.html"],

  ["//docs//", "docs/index.html"],
  ["/old/", "old/index.htm"],
  ["/about.html", "about.html"],
  ["/new/", "new/index.html"],
  ["/100%.html", "100%.html"],
])("%s shows %s", (pathname, page) => {
  expect(pageAt(pathname, pages)).toBe(page);
});

test.each(["my site/café.html", "what?.html", "#1/50% off.html"])("%s survives its address", (page) => {
  expect(pageAt(new URL(addressOf("http://localhost:1", page)).pathname, [])).toBe(page);
});
