/**
 * When the focused control is removed or disabled, a browser sends the focus back to the top of the page. This gives it
 * to the nearest part that is left instead, so that Tab goes on from there and a screen reader keeps its place.
 */
export function keepFocus(): void {
  let path: HTMLElement[] = [];
  document.addEventListener('focusin', (event) => {
    path = event.composedPath().filter((each) => each instanceof HTMLElement);
  });
  const isUsable = (element: Element): boolean => element.isConnected && !element.matches(':disabled');

  function catchFocus(): void {
    const [last] = path;
    const active = document.activeElement;
    if (!last || isUsable(last) || (active !== document.body && active !== last)) return;
    const near = path.find((part) => isUsable(part) && part.checkVisibility() && part.textContent);
    const heir = near === document.body ? document.querySelector('main') : near;
    if (heir && heir.tabIndex < 0) heir.tabIndex = -1;
    heir?.focus({ preventScroll: true });
  }
  // A turn later, so that a view or a dialog that knows a better place has the first word.
  new MutationObserver(() => path[0] && !isUsable(path[0]) && setTimeout(catchFocus, 50)).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ['disabled'],
  });
}
