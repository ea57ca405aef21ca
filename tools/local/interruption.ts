/** A signal that Ctrl-C and SIGTERM abort, in place of ending the process, so that it can stop what it started. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  // Not `once`: under npm, Ctrl-C arrives twice, and the second must not cut the clean-up short.
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => controller.abort());
  return controller.signal;
}
