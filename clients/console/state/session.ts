import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { Client } from '../../api/index.js';
import type { Texts } from '../text/en.js';

export interface Session {
  api: Client;
  token: string;
  t: Texts;
}

export const SessionContext = createContext<Session>(undefined as never);
export const useSession = (): Session => useContext(SessionContext);
