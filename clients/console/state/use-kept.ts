import { useState } from 'preact/hooks';

/** State that outlives a reload or a new sign-in. `name` must not change while the component lives. */
export function useKept<T>(name: string, initial: T, storage: Storage = sessionStorage): [T, (value: T) => void] {
  const [value, setValue] = useState<T>(() => JSON.parse(storage.getItem(`checklock.${name}`) ?? 'null') ?? initial);
  return [
    value,
    (next) => {
      setValue(next);
      try {
        storage.setItem(`checklock.${name}`, JSON.stringify(next));
      } catch {
        // The storage is full. An older value there would be worse than none.
        storage.removeItem(`checklock.${name}`);
      }
    },
  ];
}
