import type { JSX } from 'preact';
import type { MeRecord } from '../../api/index.js';
import { Jobs } from '../review/jobs-view.js';
import { Review } from '../review/view.js';
import type { Sale, ViewProps } from '../state/world.js';

type Shown<Props> = (props: Props) => JSX.Element;

export type ViewEntry = { for: 'everyone' | 'readers' | 'operators' } & (
  | { of: 'batch'; load(): Promise<Shown<ViewProps & { sale: Sale }>> }
  | { of?: 'channel' | 'campaign'; load(): Promise<Shown<ViewProps>> }
);

/** In the order of the menu. `of` is the part of the place that a view shows. */
export const VIEWS = {
  overview: { for: 'readers', of: 'campaign', load: async () => (await import('../overview/view.js')).Overview },
  progress: { for: 'readers', of: 'campaign', load: async () => (await import('../progress/view.js')).Progress },
  review: { for: 'everyone', of: 'batch', load: async () => Review },
  find: { for: 'readers', of: 'campaign', load: async () => (await import('../find/view.js')).Find },
  quotas: { for: 'readers', of: 'batch', load: async () => (await import('../quotas/view.js')).Quotas },
  groups: { for: 'readers', of: 'channel', load: async () => (await import('../groups/view.js')).Groups },
  import: { for: 'operators', of: 'campaign', load: async () => (await import('../import/view.js')).Import },
  audit: { for: 'readers', of: 'batch', load: async () => (await import('../audit/view.js')).Audit },
  jobs: { for: 'everyone', load: async () => Jobs },
} satisfies Record<string, ViewEntry>;

export type ViewName = keyof typeof VIEWS;

export function viewsFor({ operator, reader }: MeRecord): ViewName[] {
  const may = { everyone: true, readers: operator || reader, operators: operator };
  return (Object.keys(VIEWS) as ViewName[]).filter((name) => may[VIEWS[name].for]);
}
