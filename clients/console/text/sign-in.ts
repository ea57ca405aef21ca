import { translated } from './translated.js';

export const signInTexts = translated(
  {
    tagline: 'Review flash-sale applications, within your group’s quota.',
    signIn: 'Sign in',
    signOut: 'Sign out',
    signInFailed: 'Signing in did not work.',
    expired: 'Your sign-in has expired',
    expiredHint: 'Your selection is kept. Sign in again to go on.',
    darkMode: 'Dark mode',
    otherLanguage: '繁體中文',
  },
  {
    tagline: '在小組的配額內，審核限時特賣的報名。',
    signIn: '登入',
    signOut: '登出',
    signInFailed: '登入沒有成功。',
    expired: '登入已逾時',
    expiredHint: '您勾選的項目會保留，重新登入即可繼續。',
    darkMode: '深色模式',
    otherLanguage: 'English',
  },
);
