/** Calls a running stack by method and path, as a program without our client would. Each call has to succeed. */
export const apiClient = (url, token) => ({
  async call(method, path, body?) {
    const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
    const response = await fetch(url + path, { method, headers, body: JSON.stringify(body) });
    if (!response.ok) throw new Error(`${method} ${path} answered ${response.status}: ${await response.text()}`);
    return response.status === 204 ? undefined : response.json();
  },
});
