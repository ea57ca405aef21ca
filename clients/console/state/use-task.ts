import { useRef, useState } from 'preact/hooks';

export interface Task {
  busy: boolean;
  error: string | undefined;
  /** Does nothing while an earlier run is under way, so a double click acts once. */
  run(work: () => Promise<unknown>): Promise<void>;
  forget(): void;
}

export function useTask(): Task {
  const running = useRef(false);
  const [state, setState] = useState<{ busy: boolean; error?: string }>({ busy: false });
  return {
    busy: state.busy,
    error: state.error,
    async run(work) {
      if (running.current) return;
      running.current = true;
      setState({ busy: true });
      const error = await work().then(
        () => undefined,
        (failure: Error) => failure.message,
      );
      running.current = false;
      setState({ busy: false, error });
    },
    forget: () => setState({ busy: running.current }),
  };
}
