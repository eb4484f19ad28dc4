/** Hands over the web links that the preview cannot follow: those to another site, or to a new tab. */
export function watchOutwardLinks(onFollow: (address: string) => void) {
  addEventListener("click", (event) => {
    const link = event.composedPath().find((target) => target instanceof HTMLAnchorElement);
    if (!link || event.defaultPrevented || !/^https?:$/.test(link.protocol)) return;
    if (link.origin === location.origin && link.target !== "_blank") return;
    event.preventDefault();
    onFollow(link.href);
  });
}
