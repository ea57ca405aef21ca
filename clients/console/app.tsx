import { type JSX, render } from 'preact';
import { useLayoutEffect, useMemo, useState } from 'preact/hooks';
import { type ApiError, Client } from '../api/index.js';
import { Button, Dialog, Waiting } from './parts/basics.js';
import { SessionContext } from './state/session.js';
import { prepareSignIn } from './state/sign-in.js';
import { useKept } from './state/use-kept.js';
import { useLoad } from './state/use-load.js';
import { en } from './text/en.js';
import { zh } from './text/zh.js';
import { Workspace } from './views/workspace.js';

function App(): JSX.Element {
  const [chinese, setChinese] = useKept('chinese', navigator.language.startsWith('zh'), localStorage);
  const [dark, setDark] = useKept('dark', matchMedia('(prefers-color-scheme: dark)').matches, localStorage);
  const [expired, setExpired] = useState(false);
  const loaded = useLoad(prepareSignIn, []);
  const signIn = loaded.data;

  const t = chinese ? zh : en;
  const token = signIn?.token ?? '';
  const api = useMemo(() => {
    function onError(error: ApiError): void {
      if (error.status === 401) setExpired(true);
      error.message = error.problem?.detail ?? t.offline;
    }
    // No retries: the reviewer sees a failure at once, with a button to try again.
    return new Client({ url: '', token, language: t.locale, retryPausesMs: [], onError });
  }, [token, t]);
  useLayoutEffect(() => {
    document.documentElement.lang = t.locale;
    document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  }, [t, dark]);

  const brand = (
    <h1>
      <img src="/console/icon.svg" alt="" /> checklock
    </h1>
  );
  const settings = (
    <span class="settings">
      <button type="button" class="quiet" lang={chinese ? en.locale : zh.locale} onClick={() => setChinese(!chinese)}>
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
      {token && (
        <Button kind="quiet" onClick={() => signIn?.end()}>
          {t.signOut}
        </Button>
      )}
    </span>
  );

  return (
    <SessionContext.Provider value={{ api, token, t }}>
      {token ? (
        <Workspace brand={brand} settings={settings} />
      ) : (
        <main class="welcome card">
          {brand}
          <p class="muted">{t.tagline}</p>
          {signIn?.error && (
            <p class="outcome refused" role="alert">
              {t.signInFailed} {signIn.error}
            </p>
          )}
          {signIn ? (
            <Button kind="primary" onClick={() => signIn.begin(true)}>
              {t.signIn}
            </Button>
          ) : (
            <Waiting loaded={loaded} />
          )}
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

render(<App />, document.body);
