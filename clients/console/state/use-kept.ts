import { useRef, useState } from 'preact/hooks';

type Where = 'sessionStorage' | 'localStorage';

// A browser that blocks site storage throws on the very mention of it, and a full one on writing.

export function readKept<T>(name: string, where: Where): T | undefined {
  try {
    return JSON.parse(window[where].getItem(`checklock.${name}`) ?? 'null') ?? undefined;
  } catch {}
}

export function keep(name: string, value: unknown, where: Where): void {
  try {
    // Removed first: if the new value does not fit, an older one would be worse than none.
    window[where].removeItem(`checklock.${name}`);
    window[where].setItem(`checklock.${name}`, JSON.stringify(value));
  } catch {}
}

export type Update<T> = (next: T | ((current: T) => T)) => void;

/** State that outlives a reload or a new sign-in. `name` must not change while the component lives. */
export function useKept<T>(name: string, initial: T, where: Where = 'sessionStorage'): [T, Update<T>] {
  const [value, setValue] = useState<T>(() => readKept(name, where) ?? initial);
  const latest = useRef(value);
  const update: Update<T> = (next) => {
    latest.current = next instanceof Function ? next(latest.current) : next;
    setValue(latest.current);
    keep(name, latest.current, where);
  };
  return [value, update];
}
