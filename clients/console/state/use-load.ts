import { useEffect, useState } from 'preact/hooks';

export interface Loaded<T> {
  /** Stays while a reload or a poll is under way or fails, and goes when the inputs change. */
  data?: T;
  error?: string;
  reload(): void;
}

/** Loads whenever `inputs` change, and every `pollMs` while the tab is in view. A late reply to older inputs is dropped. */
export function useLoad<T>(load: () => Promise<T>, inputs: unknown[], pollMs?: number): Loaded<T> {
  const key = JSON.stringify(inputs);
  const [state, setState] = useState<{ key: string; data?: T; error?: string }>({ key });
  const [reloads, setReloads] = useState(0);

  useEffect(() => {
    let current = true;
    let timer: ReturnType<typeof setTimeout>;
    const run = async (): Promise<void> => {
      await load().then(
        (data) => current && setState({ key, data }),
        (error: Error) => current && setState((old) => ({ ...(old.key === key && old), key, error: error.message })),
      );
      later();
    };
    const later = (): void => {
      if (current && pollMs) timer = setTimeout(() => (document.hidden ? later() : run()), pollMs);
    };
    void run();
    return () => {
      current = false;
      clearTimeout(timer);
    };
  }, [key, reloads, pollMs]);

  return { ...(state.key === key && state), reload: () => setReloads((count) => count + 1) };
}
