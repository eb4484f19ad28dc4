import { expect, test } from "vitest";
import { matching, typedUrl } from "./addresses";

test.each([
  [" pricing ", "http://localhost:1/pricing"],
  ["//a b", "http://localhost:1/a%20b"],
  ["?plan=team", "http://localhost:1/shop/cart?plan=team"],
  ["localhost:2/a", "http://localhost:2/a"],
  ["javascript:alert(1)", "http://localhost:1/javascript:alert(1)"],
  ["http://", undefined],
])("“%s” stands for %s", (text, url) => {
  expect(typedUrl(text, "http://localhost:1/shop/cart")?.href).toBe(url);
});

test("routes are found by address or source, the closest first", () => {
  const routes = [
    { address: "/caf%C3%A9/menu", page: null },
    { address: "/caf%C3%A9", page: "src/Shop.tsx" },
  ];
  expect(matching(routes, "CAFÉ")).toEqual([routes[1], routes[0]]);
  expect(matching(routes, "shop caf")).toEqual([routes[1]]);
});
