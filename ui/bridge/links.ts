/** Hands over the links that the preview cannot follow: to another site, a new tab, an email address or a phone. */
export function watchOutwardLinks(onFollow: (address: string) => void) {
  function follow(event: MouseEvent) {
    const link = event.composedPath().find((target) => target instanceof HTMLAnchorElement);
    if (!link || event.defaultPrevented || event.button > 1 || !isForTheSystem(link)) return;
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
    if (url && isForTheSystem(url)) onFollow(url.href);
    return null;
  };
}

function isForTheSystem({ protocol }: { protocol: string }): boolean {
  return /^(https?|mailto|tel):$/.test(protocol);
}
