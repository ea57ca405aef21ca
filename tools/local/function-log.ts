import { closeSync, openSync, writeSync } from 'node:fs';

// Powertools writes a record as one line of JSON; serverless marks its own errors with a cross.
const LOUD_RECORD = /^\{.*"level":"(WARN|ERROR|CRITICAL)"/;
const SERVERLESS_ERROR = /^[✖×]\s+(.+)/;

export interface FunctionLog {
  write(line: string): void;
  close(): void;
}

/** Keeps all that the functions print in `file`, and passes on only their warnings and errors, a short line each. */
export function openFunctionLog(file: string, warn: (message: string) => void): FunctionLog {
  const descriptor = openSync(file, 'w');
  return {
    write(line) {
      writeSync(descriptor, `${line}\n`);
      const warning = LOUD_RECORD.test(line) ? summarise(line) : SERVERLESS_ERROR.exec(line)?.[1];
      if (warning) warn(warning);
    },
    close: () => closeSync(descriptor),
  };
}

function summarise(line: string): string {
  try {
    const { level, message, error } = JSON.parse(line);
    return `${level} ${message}${error ? `: ${error}` : ''}`;
  } catch {
    return line;
  }
}
