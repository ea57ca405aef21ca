import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Texts } from '../text/en.js';
import type { Api } from './api.js';

export interface Session {
  api: Api;
  t: Texts;
}

export const SessionContext = createContext<Session>(undefined as never);
export const useSession = (): Session => useContext(SessionContext);
