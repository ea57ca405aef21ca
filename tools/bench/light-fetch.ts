import { Agent, type RequestOptions, request } from 'node:http';

export interface HttpMeter {
  calls: number;
  stop(): void;
}

/**
 * Replaces `fetch`, for every contender alike. A hundred callers share this one process, where each Lambda would
 * have its own, and the built-in `fetch` would make the process's CPU the thing measured. Each URL gets connections
 * of its own, and its query only tells the callers apart.
 */
export function useLightFetch(): HttpMeter {
  const builtIn = globalThis.fetch;
  const targets = new Map<string, RequestOptions & { agent: Agent }>();
  const meter: HttpMeter = {
    calls: 0,
    stop() {
      globalThis.fetch = builtIn;
      for (const { agent } of targets.values()) agent.destroy();
    },
  };

  function targetOf(url: string): RequestOptions {
    if (!targets.has(url)) {
      const { hostname, port, pathname } = new URL(url);
      targets.set(url, { agent: new Agent({ keepAlive: true }), host: hostname, port, path: pathname });
    }
    return targets.get(url) as RequestOptions;
  }

  globalThis.fetch = (url, init = {}) => {
    if (!String(url).includes('?caller=')) return builtIn(url, init);
    const { signal } = init;
    if (signal?.aborted) return Promise.reject(signal.reason);
    meter.calls += 1;
    return new Promise((resolve, reject) => {
      const headers = init.headers as Record<string, string>;
      const sent = request({ ...targetOf(String(url)), method: init.method, headers }, (response) => {
        let body = '';
        response.setEncoding('utf8').on('data', (chunk) => (body += chunk));
        response.on('error', fail).on('end', () => {
          signal?.removeEventListener('abort', abort);
          const reply = { ok: response.statusCode === 200, headers: new Map(), text: async () => body };
          resolve(reply as unknown as Response);
        });
      });
      // One listener costs less than `request`'s own `signal` option, which also watches the stream.
      function abort(): void {
        reject(signal?.reason);
        sent.destroy();
      }
      function fail(error: Error): void {
        signal?.removeEventListener('abort', abort);
        reject(error);
      }
      signal?.addEventListener('abort', abort);
      sent.on('error', fail).end(init.body);
    });
  };
  return meter;
}
