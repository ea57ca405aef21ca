const REQUEST_TIMEOUT_MS = 35_000;

export interface ApiClient {
  /** Sends a request and returns the answer, whatever its status. */
  attempt<Body>(method: string, path: string, body?: unknown): Promise<{ status: number; body: Body }>;
  /** Sends a request that has to succeed. */
  call<Body>(method: string, path: string, body?: unknown): Promise<Body>;
}

/** The HTTP API, as the user whose token this is. */
export function apiClient(url: string, token: string): ApiClient {
  async function attempt<Body>(method: string, path: string, body?: unknown): Promise<{ status: number; body: Body }> {
    const response = await fetch(url + path, {
      method,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
      body: body === undefined ? undefined : JSON.stringify(body),
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    return { status: response.status, body: (await response.json()) as Body };
  }

  async function call<Body>(method: string, path: string, body?: unknown): Promise<Body> {
    const answer = await attempt<Body>(method, path, body);
    if (answer.status >= 300) {
      throw new Error(`${method} ${path} answered ${answer.status}: ${JSON.stringify(answer.body)}`);
    }
    return answer.body;
  }

  return { attempt, call };
}
