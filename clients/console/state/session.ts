import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Client } from '../../api/index.js';
import { commonTexts } from '../language/common.js';
import type { Language } from '../language/translated.js';

export interface Session {
  api: Client;
  token: string;
  language: Language;
}

export const SessionContext = createContext<Session>(undefined as never);
export const useSession = (): Session => useContext(SessionContext);

/** The common texts, and those of one area, in the user's language. */
export function useTexts<Texts = unknown>(area?: Record<Language, Texts>): typeof commonTexts.en & Texts {
  const { language } = useSession();
  return { ...commonTexts[language], ...(area?.[language] as Texts) };
}
