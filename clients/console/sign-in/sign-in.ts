import { type User, UserManager } from 'oidc-client-ts';
import { keep, readKept } from '../state/use-kept.js';

const TIMEOUT_S = 10;

export type SignInFault = 'storageBlocked' | 'offline' | 'signInFailed' | 'otherUser';

/** The page words these itself, since the library's and the browser's messages are in English. */
export class SignInError extends Error {
  constructor(
    readonly fault: SignInFault,
    /** The server's own words, in the user's language. */
    readonly detail?: string,
  ) {
    super(fault);
  }
}

export interface SignIn {
  token: string | undefined;
  /** Why the last try failed. */
  fault: SignInFault | undefined;
  /** For a user whose sign-in has expired, only that same user is let back in. */
  begin(): Promise<void>;
  end(): Promise<void>;
}

/** What travels with a sign-in, to the provider and back. */
type Errand = { url: string; sub?: string };

/** Changes whenever anyone signs out in this browser. A tab's token counts only while it is what it was at signing in. */
const signOuts = (): string => readKept('signOuts', 'localStorage') ?? '';

/** OpenID Connect with PKCE. Tokens stay in this tab's session storage. */
export async function prepareSignIn(locale: string): Promise<SignIn> {
  keep('probe', true, 'sessionStorage');
  if (!readKept('probe', 'sessionStorage')) throw new SignInError('storageBlocked');
  const { metadata, clientId, scope } = await readConfig(locale);
  const here = `${location.origin}/console`;
  const users = new UserManager({
    authority: metadata.issuer,
    metadata,
    client_id: clientId,
    scope,
    redirect_uri: here,
    automaticSilentRenew: false,
    requestTimeoutInSeconds: TIMEOUT_S,
  });

  const fault = new URLSearchParams(location.search).has('state') ? await finish(users) : undefined;
  const signedOut = (): boolean => readKept('signOuts', 'sessionStorage') !== signOuts();
  if (signedOut()) sessionStorage.clear();
  const user = await users.getUser();
  if (user) addEventListener('storage', () => signedOut() && location.replace(here));
  return {
    token: user?.access_token,
    fault,
    begin() {
      const state: Errand = { url: location.pathname + location.search, sub: user?.profile.sub };
      return users.signinRedirect({ state, prompt: user ? undefined : 'login' });
    },
    async end() {
      sessionStorage.clear();
      keep('signOuts', crypto.randomUUID(), 'localStorage');
      location.replace(signOutUrl(metadata, clientId, here, user));
    },
  };
}

async function finish(users: UserManager): Promise<SignInFault | undefined> {
  const user = await users.signinRedirectCallback().catch(() => undefined);
  const errand = user?.state as Errand | undefined;
  const stranger = errand?.sub !== undefined && errand.sub !== user?.profile.sub;
  history.replaceState(null, '', (!stranger && errand?.url) || '/console');
  if (!user) return 'signInFailed';
  if (stranger) {
    sessionStorage.clear();
    return 'otherUser';
  }
  // The console never uses it, and Cognito's is good for 30 days, even after signing out.
  user.refresh_token = undefined;
  await users.storeUser(user);
  keep('signOuts', signOuts(), 'sessionStorage');
}

interface Config {
  metadata: { issuer: string; end_session_endpoint?: string };
  clientId: string;
  scope: string;
}

async function readConfig(locale: string): Promise<Config> {
  const offline = (): never => {
    throw new SignInError('offline');
  };
  const request = { headers: { 'accept-language': locale }, signal: AbortSignal.timeout(TIMEOUT_S * 1_000) };
  const response = await fetch('/console/config.json', request).catch(offline);
  const config = await response.json().catch(offline);
  if (!response.ok) throw new SignInError('offline', config.detail);
  return config;
}

function signOutUrl(
  { issuer, end_session_endpoint }: Config['metadata'],
  clientId: string,
  here: string,
  user: User | null,
): string {
  if (!end_session_endpoint) return here;
  const url = new URL(end_session_endpoint);
  // Cognito has parameters of its own, and does not take the standard ones.
  const own = /^https:\/\/[\w-]*cognito-idp\./.test(issuer)
    ? { logout_uri: here }
    : { post_logout_redirect_uri: here, id_token_hint: user?.id_token };
  for (const [name, value] of Object.entries({ client_id: clientId, ...own }))
    if (value) url.searchParams.set(name, value);
  return url.href;
}
