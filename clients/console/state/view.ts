import { useLocation } from 'preact-iso/router';

/** An empty value removes the parameter. */
export type Params = Record<string, string | undefined>;

export interface View {
  params: Params;
  /** The address with these parameters changed, for a link. */
  href(changes: Params): string;
  /** With `replace`, Back skips this step: for typing, and for filling in defaults. */
  go(changes: Params, options?: { replace?: boolean }): void;
}

/** An address with only these parameters. */
export function hrefOf(params: Params): string {
  const search = String(
    new URLSearchParams(Object.entries(params).filter((entry): entry is [string, string] => Boolean(entry[1]))),
  );
  return search ? `/console?${search}` : '/console';
}

/** What is shown lives in the address, so Back, a reload and a shared link all work. */
export function useView(): View {
  const { query: params, route } = useLocation();
  // From the browser and not from `params`, which is a render behind when two changes come at once.
  const current = (): Params => Object.fromEntries(new URLSearchParams(location.search));
  return {
    params,
    href: (changes) => hrefOf({ ...params, ...changes }),
    go: (changes, options) => route(hrefOf({ ...current(), ...changes }), options?.replace),
  };
}
