import { Logger } from '@aws-lambda-powertools/logger';
import { Metrics } from '@aws-lambda-powertools/metrics';
import type middy from '@middy/core';
import type { Context } from 'aws-lambda';
import type { Config } from './settings.js';

const NAMESPACE = 'checklock';
const REQUEST_ID = 'function_request_id';

type LogLine = (message: string, fields?: Record<string, unknown>) => void;

export interface Telemetry {
  info: LogLine;
  warn: LogLine;
  error: LogLine;
  /** Adds a value to a metric. A name that ends in `Ms` is a time; any other is a count. */
  measure(name: string, value: number): void;
  /** Told the Lambda's request id as an invocation starts, and perhaps again, to put it on the lines that follow. */
  begin?(lambdaRequestId: string): void;
  /** Writes the metrics out. Lambda freezes the process after the reply, so every invocation ends with this. */
  flush(): void;
}

export function createTelemetry(config: Pick<Config, 'LOG_LEVEL' | 'SERVICE_NAME'>): Telemetry {
  const logger = new Logger({ serviceName: config.SERVICE_NAME, logLevel: config.LOG_LEVEL });
  const metrics = new Metrics({ serviceName: config.SERVICE_NAME, namespace: NAMESPACE });
  let requestId = '';
  return {
    begin(id) {
      requestId = id;
      logger.appendKeys({ [REQUEST_ID]: id });
    },
    info: (message, fields = {}) => logger.info(message, fields),
    warn: (message, fields = {}) => logger.warn(message, fields),
    error: (message, fields = {}) => logger.error(message, fields),
    measure(name, value) {
      metrics.addMetadata(REQUEST_ID, requestId).addMetric(name, name.endsWith('Ms') ? 'Milliseconds' : 'Count', value);
    },
    flush: () => void (metrics.hasStoredMetrics() && metrics.publishStoredMetrics()),
  };
}

/**
 * middy's options for every function. `requestEnd` runs however an invocation ends. Powertools' `logMetrics` does not:
 * an early answer skips it. It also warns whenever there is nothing to write.
 */
export const observedBy = (telemetry: Telemetry): middy.PluginObject => ({
  timeoutEarlyInMillis: 0,
  requestStart: ({ context }) => telemetry.begin?.(context.awsRequestId),
  requestEnd: () => telemetry.flush(),
});

export type Middleware<Event, In extends Context> = middy.MiddlewareObj<Event, unknown, Error, In>;

/** The same around a `before` hook, which may run in a user's own handler, where middy's options are not ours to set. */
export function observed<Event, In extends Context>(
  telemetry: Telemetry,
  hook: (request: middy.Request<Event, unknown, Error, In>) => Promise<void>,
): Middleware<Event, In> {
  const flush = (): void => void telemetry.flush();
  return {
    before(request) {
      telemetry.begin?.(request.context.awsRequestId);
      return hook(request).finally(flush);
    },
    after: flush,
    onError: flush,
  };
}

/** An error and its causes as one line. Errors are never logged whole: clients hang URLs and tokens on them. */
export function describeError(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const own = error.message || ((error as NodeJS.ErrnoException).code ?? error.name);
  return error.cause ? `${own} <- ${describeError(error.cause)}` : own;
}
