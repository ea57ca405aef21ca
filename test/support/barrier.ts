export const never = () => new Promise(() => {});

/** `wait()` blocks until `open()`. `reached` resolves once `count` callers are waiting. */
export function barrier(count = 1) {
  let [arrive, open] = [() => {}, () => {}];
  const reached = new Promise<void>((resolve) => (arrive = resolve));
  const opened = new Promise<void>((resolve) => (open = resolve));
  let waiting = 0;
  return {
    reached,
    open,
    wait() {
      if (++waiting === count) arrive();
      return opened;
    },
  };
}
