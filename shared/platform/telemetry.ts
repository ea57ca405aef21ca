import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics } from '@aws-lambda-powertools/metrics';
import type { Config } from './settings.js';

const NAMESPACE = 'checklock';

type LogLine = (message: string, fields?: Record<string, unknown>) => void;

export interface Telemetry {
  info: LogLine;
  warn: LogLine;
  error: LogLine;
  /** Adds a value to a metric. A name that ends in `Ms` is a time; any other is a count. */
  measure(name: string, value: number): void;
  /** Writes the metrics out. Lambda freezes the process after the reply, so every invocation ends with this. */
  flush(): void;
}

export function createTelemetry(config: Pick<Config, 'LOG_LEVEL' | 'SERVICE_NAME'>): Telemetry {
  const logger = new Logger({ serviceName: config.SERVICE_NAME, logLevel: config.LOG_LEVEL });
  const metrics = new Metrics({ serviceName: config.SERVICE_NAME, namespace: NAMESPACE });
  return {
    info: (message, fields = {}) => logger.info(message, fields),
    warn: (message, fields = {}) => logger.warn(message, fields),
    error: (message, fields = {}) => logger.error(message, fields),
    measure: (name, value) => void metrics.addMetric(name, name.endsWith('Ms') ? 'Milliseconds' : 'Count', value),
    flush: () => void (metrics.hasStoredMetrics() && metrics.publishStoredMetrics()),
  };
}

/** An error and its causes as one line. Errors are never logged whole: clients hang URLs and tokens on them. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const own = error.message || ((error as NodeJS.ErrnoException).code ?? error.name);
  return error.cause ? `${own} <- ${describeError(error.cause)}` : own;
}
