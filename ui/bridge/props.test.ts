import { expect, test, vi } from "vitest";
import { pageProps } from "./props";

function openPage(readyState = "complete") {
  const document = Object.assign(new EventTarget(), { readyState });
  const page = { document, reportError: vi.fn() };
  const heard = [];
  document.addEventListener("dc:propschange", ({ detail }) => heard.push([detail.name, detail.value]));
  const onDeclared = vi.fn();
  return { page, heard, onDeclared, bridge: pageProps(page, onDeclared) };
}

test("calls merge by name and return window.props", () => {
  const { page, bridge, heard } = openPage();
  bridge.declare({ air: { value: 1 } });
  expect(bridge.declare({ mood: { value: "ink" } })).toBe(page.props);
  expect(page.props).toEqual({ air: 1, mood: "ink" });
  expect(heard).toEqual([]);
});

test("a change reaches the callback and the event once", () => {
  const { page, bridge, heard } = openPage();
  bridge.declare({ air: { value: 1 } });
  page.dc_on_props_changed = vi.fn();
  bridge.set("air", 2);
  bridge.set("air", 2);
  expect(page.dc_on_props_changed.mock.calls).toEqual([[{ air: 2 }]]);
  expect(heard).toEqual([["air", 2]]);
});

test("a repeated call keeps the turned value, and the report keeps the page's own", () => {
  const { bridge } = openPage();
  bridge.declare({ air: { value: 1 } });
  bridge.set("air", 2);
  expect(bridge.declare({ air: { value: 1 } })).toEqual({ air: 2 });
  expect(bridge.declare({ air: { value: 1, max: 3 } })).toEqual({ air: 2 });
  expect(JSON.parse(bridge.declarationsAsJson())).toEqual({ air: { value: 1, max: 3 } });
});

test("a knob that is back at its default follows a new default", () => {
  const { bridge } = openPage();
  bridge.declare({ air: { value: 1 } });
  bridge.set("air", 2);
  bridge.set("air", 1);
  expect(bridge.declare({ air: { value: 3 } })).toEqual({ air: 3 });
});

test("a draft that arrives first is returned at once, and announced when the page is parsed", async () => {
  const { page, bridge, heard } = openPage("loading");
  bridge.set("air", 2);
  expect(bridge.declare({ air: { value: 1 } })).toEqual({ air: 2 });
  await Promise.resolve();
  expect(heard).toEqual([]);
  page.document.readyState = "interactive";
  page.document.dispatchEvent(new Event("DOMContentLoaded"));
  await vi.waitFor(() => expect(heard).toEqual([["air", 2]]));
});

test("a callback that throws does not stop the event", () => {
  const { page, bridge, heard } = openPage();
  bridge.declare({ air: { value: 1 } });
  page.dc_on_props_changed = () => JSON.parse("{");
  bridge.set("air", 2);
  expect(page.reportError).toHaveBeenCalledOnce();
  expect(heard).toEqual([["air", 2]]);
});

test("a bad entry does not hide the rest, and many calls make one report", async () => {
  const { bridge, onDeclared } = openPage();
  const loop = {};
  loop.value = loop;
  bridge.declare("nonsense");
  bridge.declare({ loop, gone: undefined });
  bridge.declare({ air: { value: 1 } });
  await vi.waitFor(() => expect(onDeclared).toHaveBeenCalledOnce());
  expect(JSON.parse(bridge.declarationsAsJson())).toEqual({ loop: null, gone: null, air: { value: 1 } });
});
