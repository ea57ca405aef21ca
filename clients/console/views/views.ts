import type { JSX } from 'preact';
import type { MeRecord } from '../../api/index.js';
import type { Sale, World } from '../state/world.js';
import { Jobs } from './jobs.js';
import { Review } from './review.js';

/** `sale` is the batch in the address. It is missing only if there is no batch at all. */
export interface ViewProps {
  world: World;
  sale: Sale | undefined;
}

type Shown<Props> = (props: Props) => JSX.Element;

export type ViewEntry = { for: 'everyone' | 'readers' | 'operators' } & (
  | { ofBatch: true; load(): Promise<Shown<ViewProps & { sale: Sale }>> }
  | { ofBatch?: false; load(): Promise<Shown<ViewProps>> }
);

/** In the order of the menu. A view that is `ofBatch` comes under the batch's heading. */
export const VIEWS = {
  overview: { for: 'readers', load: async () => (await import('./overview.js')).Overview },
  review: { for: 'everyone', ofBatch: true, load: async () => Review },
  find: { for: 'readers', load: async () => (await import('./find.js')).Find },
  quotas: { for: 'readers', ofBatch: true, load: async () => (await import('./quotas.js')).Quotas },
  groups: { for: 'readers', load: async () => (await import('./groups.js')).Groups },
  import: { for: 'operators', load: async () => (await import('./import.js')).Import },
  audit: { for: 'readers', ofBatch: true, load: async () => (await import('./audit.js')).Audit },
  jobs: { for: 'everyone', load: async () => Jobs },
} satisfies Record<string, ViewEntry>;

export type ViewName = keyof typeof VIEWS;

export function viewsFor({ operator, reader }: MeRecord): ViewName[] {
  const may = { everyone: true, readers: operator || reader, operators: operator };
  return (Object.keys(VIEWS) as ViewName[]).filter((name) => may[VIEWS[name].for]);
}
