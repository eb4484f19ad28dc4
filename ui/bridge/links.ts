/** Hands over the web links that the preview cannot follow: those to another site, or to a new tab. */
export function watchOutwardLinks(onFollow: (address: string) => void) {
  function follow(event: MouseEvent) {
    const link = event.composedPath().find((target) => target instanceof HTMLAnchorElement);
    if (!link || event.defaultPrevented || event.button > 1 || !isWeb(link)) return;
    const wantsTab = link.target === "_blank" || event.button === 1 || event.ctrlKey || event.metaKey;
    if (link.origin === location.origin && !wantsTab) return;
    event.preventDefault();
    onFollow(link.href);
  }

  addEventListener("click", follow);
  addEventListener("auxclick", follow);
  // The sandbox allows no pop-ups, so a button that opens one would be dead.
  window.open = (address) => {
    const url = address && new URL(address, document.baseURI);
    if (url && isWeb(url)) onFollow(url.href);
    return null;
  };
}

function isWeb({ protocol }: { protocol: string }): boolean {
  return /^https?:$/.test(protocol);
}
