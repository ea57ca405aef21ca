import { focusManager, QueryClientProvider } from '@tanstack/preact-query';
import { type JSX, render } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { LocationProvider } from 'preact-iso/router';
import { type ApiError, Client } from '../api/index.js';
import { commonTexts } from './language/common.js';
import { Button } from './parts/basics.js';
import { Dialog } from './parts/dialog.js';
import { keepFocus } from './parts/keep-focus.js';
import { watchFields } from './parts/validation.js';
import { prepareSignIn, SignInError } from './sign-in/sign-in.js';
import { signInTexts } from './sign-in/texts.js';
import { queries, useLoaded } from './state/queries.js';
import { SessionContext } from './state/session.js';
import { useKept } from './state/use-kept.js';
import { Workspace } from './workspace/workspace.js';

function App(): JSX.Element {
  const [chinese, setChinese] = useKept('chinese', navigator.language.startsWith('zh'), 'localStorage');
  const [dark, setDark] = useKept('dark', matchMedia('(prefers-color-scheme: dark)').matches, 'localStorage');
  const [expired, setExpired] = useState(false);

  const language = chinese ? 'zh' : 'en';
  const t = { ...commonTexts[language], ...signInTexts[language] };
  const loaded = useLoaded(['sign-in'], () => prepareSignIn(t.locale), { once: true });
  const { data: signIn, error } = loaded;
  const fault =
    error instanceof SignInError
      ? (error.detail ?? t[error.fault])
      : error
        ? t.signInFailed
        : signIn?.fault && t[signIn.fault];
  const token = signIn?.token ?? '';
  const api = useMemo(() => {
    function onError(error: ApiError): void {
      if (error.status === 401) setExpired(true);
      error.message = error.problem?.detail ?? (error.status === 0 ? t.offline : t.gateway(error.status));
    }
    // No retries: the reviewer sees a failure at once, with a button to try again.
    return new Client({ url: '', token, language: t.locale, retryPausesMs: [], onError });
  }, [token, language]);
  useLayoutEffect(() => {
    document.documentElement.lang = t.locale;
    document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  }, [language, dark]);
  useLayoutEffect(() => watchFields(t), [language]);

  const brand = (
    <h1>
      <img src="/console/icon.svg" alt="" /> checklock
    </h1>
  );
  const settings = (
    <span class="settings">
      <button
        type="button"
        class="quiet"
        lang={commonTexts[chinese ? 'en' : 'zh'].locale}
        onClick={() => setChinese(!chinese)}
      >
        {t.otherLanguage}
      </button>
      <button
        type="button"
        class="quiet"
        aria-label={t.darkMode}
        title={t.darkMode}
        aria-pressed={dark}
        onClick={() => setDark(!dark)}
      >
        ◐
      </button>
    </span>
  );

  return (
    <SessionContext.Provider value={{ api, token, language }}>
      {token ? (
        <LocationProvider scope="/console">
          <Workspace
            brand={brand}
            settings={settings}
            signOut={<Button onClick={() => signIn?.end()}>{t.signOut}</Button>}
          />
        </LocationProvider>
      ) : (
        <main class="welcome card">
          {brand}
          <p class="muted">{t.tagline}</p>
          {fault && (
            <p class="outcome refused" role="alert">
              {fault}
            </p>
          )}
          {signIn && (
            <Button kind="primary" onClick={signIn.begin}>
              {t.signIn}
            </Button>
          )}
          {error && <Button onClick={() => loaded.refetch()}>{t.retry}</Button>}
          {loaded.isPending && <p role="status">{t.loading}</p>}
          {settings}
        </main>
      )}
      {expired && (
        <Dialog title={t.expired} onClose={() => setExpired(false)}>
          <p>{t.expiredHint}</p>
          <footer>
            <Button kind="primary" onClick={() => signIn?.begin()}>
              {t.signIn}
            </Button>
          </footer>
        </Dialog>
      )}
    </SessionContext.Provider>
  );
}

// The back/forward cache would bring a page back with its token, after its user has signed out.
addEventListener('pagehide', () => {
  focusManager.setFocused(false); // Stops every read.
  render(null, document.body);
});
addEventListener('pageshow', ({ persisted }) => persisted && location.reload());

keepFocus();
render(
  <QueryClientProvider client={queries}>
    <App />
  </QueryClientProvider>,
  document.body,
);
