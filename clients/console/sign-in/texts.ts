import { translated } from '../language/translated.js';

export const signInTexts = translated(
  {
    tagline: 'Review flash-sale applications, within your group’s quota.',
    signIn: 'Sign in',
    signOut: 'Sign out',
    signInFailed: 'Signing in did not work.',
    expired: 'Your sign-in has expired',
    expiredHint: 'Your selection is kept, and any reason that you were typing. Sign in again to go on.',
    darkMode: 'Dark mode',
    otherLanguage: '繁體中文',
    storageBlocked:
      'This browser blocks site storage, which signing in needs. Allow cookies and site data for this site.',
    otherUser: 'Someone else is signed in at the provider, so you were signed out here. Sign in as yourself.',
  },
  {
    tagline: '在小組的配額內，審核限時特賣的報名。',
    signIn: '登入',
    signOut: '登出',
    signInFailed: '登入沒有成功。',
    expired: '登入已逾時',
    expiredHint: '您勾選的項目與輸入中的原因都會保留，重新登入即可繼續。',
    darkMode: '深色模式',
    otherLanguage: 'English',
    storageBlocked: '瀏覽器封鎖了登入所需的網站儲存空間。請允許這個網站使用 Cookie 與網站資料。',
    otherUser: '登入服務上目前是另一位使用者，因此已將您登出。請以自己的帳號登入。',
  },
);
