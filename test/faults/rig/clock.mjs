// Loaded beside the functions. Invoking it sets how far the process's wall clock is off, or stops or restarts
// its monotonic clock, which loses the time in between, as a frozen Lambda instance's may.
const TrueDate = Date;
let offsetMs = 0;

globalThis.Date = class extends TrueDate {
  constructor(...args) {
    super(...(args.length > 0 ? args : [TrueDate.now() + offsetMs]));
  }

  static now() {
    return TrueDate.now() + offsetMs;
  }

  static [Symbol.hasInstance](value) {
    return value instanceof TrueDate;
  }
};

const trueNow = performance.now.bind(performance);
let lostMs = 0;
let stoppedAt;
performance.now = () => (stoppedAt ?? trueNow()) - lostMs;

export function handler(event) {
  offsetMs = event.offsetMs ?? offsetMs;
  if (event.stopped === undefined) return;
  const now = trueNow();
  lostMs += now - (stoppedAt ?? now);
  stoppedAt = event.stopped ? now : undefined;
}
