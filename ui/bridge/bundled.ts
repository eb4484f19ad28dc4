// What a bundler does to a stylesheet on its way into the page.

import { projectPathOf } from "./stylesheets";

/** What Vue, Astro and Svelte add to a selector to keep it to one component. */
const SCOPE =
  /:where\((\.(svelte|astro)-\w+|\[data-astro-cid-\w+\])\)|\[data-(v|astro-cid)-\w+\]|\.(svelte|astro)-\w+/g;

/** Vite names a style's file by its whole path, and an app in a folder of the project serves from that folder. */
export function isServedFrom(sheet: CSSStyleSheet, file: string): boolean {
  const id = sheet.ownerNode instanceof Element && sheet.ownerNode.getAttribute("data-vite-dev-id");
  if (id) return id.replace(/\?.*/, "").endsWith(`/${file}`);
  return sheet.href !== null && file.endsWith(`/${projectPathOf(sheet.href)}`);
}

/** Whether a selector in the page may be what a compiler made of one in the source. */
export function isCompiledSelector(compiled: string, written: string): boolean {
  const literal = written.replace(/[^\w\s-]/g, "\\$&");
  // A CSS module puts the file's name and a hash around each class.
  const pattern = literal.replace(/\\\.([\w-]+)/g, "\\.(?:[\\w-]*_)?$1(?:_[\\w-]*)?");
  return new RegExp(`^${pattern}$`).test(compiled.replace(SCOPE, ""));
}

/** Compilers add and drop layers, and write a media query's bounds in either syntax. */
export function plainConditions(conditions: string[]): string {
  const kept = conditions.filter((condition) => !condition.startsWith("@layer")).join();
  return kept.replace(
    /\((min|max)-([\w-]+): /g,
    (_, end, name) => `(${name} ${end === "min" ? ">=" : "<="} `,
  );
}
