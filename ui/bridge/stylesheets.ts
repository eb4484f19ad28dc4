import { decodePath } from "./paths";

type Owner = HTMLLinkElement | HTMLStyleElement;

let swaps = Promise.resolve();

/** Loads the changed stylesheets again without a flash. `onSwapped` runs before a new one is painted. */
export function swapStylesheets(changed: string[], onSwapped: () => void) {
  // One swap at a time, or the second would copy both the old element and its replacement.
  swaps = swaps.then(async () => {
    const owners = Array.from(document.querySelectorAll<Owner>('link[rel~="stylesheet" i], style'));
    const stale = owners.filter((owner) => filesOf(owner).some((file) => file && changed.includes(file)));
    await Promise.all(stale.map((owner) => replace(owner, onSwapped)));
  });
}

/** A sheet and all that it imports, in cascade order. */
export function withImports(sheet: CSSStyleSheet): CSSStyleSheet[] {
  return [
    ...importsOf(sheet).flatMap(({ styleSheet }) => (styleSheet ? withImports(styleSheet) : [])),
    sheet,
  ];
}

export function rulesOf(sheet: CSSStyleSheet): CSSRule[] {
  try {
    return Array.from(sheet.cssRules);
  } catch {
    // Another site's sheet cannot be read, and holds nothing of the project.
    return [];
  }
}

/** `null` for an address on another site. */
export function projectPathOf(address: string, base = document.baseURI): string | null {
  const url = new URL(address, base);
  return url.origin === location.origin ? decodePath(url.pathname) : null;
}

function importsOf(sheet: CSSStyleSheet): CSSImportRule[] {
  return rulesOf(sheet).filter((rule) => rule instanceof CSSImportRule);
}

/** These go by address and not by what loaded, so that a file that was missing is picked up too. */
function filesOf(owner: Owner): (string | null)[] {
  const imported = (owner.sheet ? withImports(owner.sheet) : []).flatMap((sheet) =>
    importsOf(sheet).map((rule) => projectPathOf(rule.href, sheet.href ?? undefined)),
  );
  return owner instanceof HTMLLinkElement && !owner.disabled
    ? [projectPathOf(owner.href), ...imported]
    : imported;
}

function replace(old: Owner, onSwapped: () => void): Promise<void> {
  const fresh = old.cloneNode(true) as Owner;
  if (fresh instanceof HTMLLinkElement) {
    const url = new URL(fresh.href);
    url.searchParams.set("fettle", String(Date.now()));
    fresh.href = url.href;
  }
  return new Promise((resolve) => {
    const finish = () => {
      old.remove();
      onSwapped();
      resolve();
    };
    fresh.addEventListener("load", finish, { once: true });
    fresh.addEventListener("error", finish, { once: true });
    // The old sheet, which holds the drafts, keeps winning the cascade until the new one is complete.
    old.before(fresh);
    if (!fresh.isConnected) resolve();
  });
}
