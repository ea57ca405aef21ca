import { UserManager } from 'oidc-client-ts';

export interface SignIn {
  token: string | undefined;
  /** Why the last try failed. */
  error: string | undefined;
  begin(chooseUser?: boolean): Promise<void>;
  end(): Promise<void>;
}

/** OpenID Connect with PKCE. Tokens stay in this tab's session storage. */
export async function prepareSignIn(): Promise<SignIn> {
  const response = await fetch('/console/config.json');
  const config = await response.json();
  if (!response.ok) throw new Error(config.detail);

  const users = new UserManager({
    authority: config.metadata.issuer,
    metadata: config.metadata,
    client_id: config.clientId,
    scope: config.scope,
    redirect_uri: `${location.origin}/console`,
    automaticSilentRenew: false,
  });

  let error: string | undefined;
  if (new URLSearchParams(location.search).has('state')) {
    await users.signinRedirectCallback().catch((failure: Error) => (error = failure.message));
    history.replaceState(null, '', '/console');
  }
  return {
    token: (await users.getUser())?.access_token,
    error,
    begin: (chooseUser) => users.signinRedirect(chooseUser ? { prompt: 'login' } : {}),
    async end() {
      await users.removeUser();
      sessionStorage.clear();
      location.reload();
    },
  };
}
