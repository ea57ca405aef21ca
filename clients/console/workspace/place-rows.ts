import type { BatchRecord } from '../../api/index.js';
import { folded } from '../groups/label.js';
import { BROWSER_ZONE, localOf, slotTime } from '../state/clock.js';
import { useTexts } from '../state/session.js';
import type { Level, Place, World } from '../state/world.js';
import { placeTexts } from './texts.js';

/** Beyond this many batches, only the campaign on view is unfolded until the user searches. */
const UNFOLDED_BATCHES = 40;

/** `level` is the narrowest that the view tells apart. */
export type Props = { world: World; place: Place; level: Level };

interface Row {
  level: Level;
  id: string;
  channelId: string;
  name: string;
  when: string;
  badge: string | false;
  /** All that a search looks at: its own words and those of what it is in. */
  words: string;
}

function useRows({ world, place, level }: Props, searching: boolean): Row[] {
  const t = useTexts(placeTexts);
  const batches = Map.groupBy(world.batches, ({ channelId, campaignId }) => `${channelId}/${campaignId ?? ''}`);
  const unfoldAll = searching || world.batches.length <= UNFOLDED_BATCHES;
  const row = (level: Level, item: { id: string; name: string }, above: Row | undefined, more?: Partial<Row>): Row => ({
    ...{ level, id: item.id, name: item.name, channelId: above?.channelId ?? item.id, when: '', badge: false, ...more },
    words: folded([above?.words, item.name, item.id, more?.when, more?.words].join(' ')),
  });
  const slots = (own: BatchRecord[], above: Row, campaign?: Place['campaign']): Row[] =>
    level === 'batch' && (unfoldAll || !campaign || campaign.id === place.campaign?.id)
      ? own.map((batch) =>
          row('batch', batch, above, {
            when: slotTime(batch, campaign, t.locale),
            badge: batch.archived ? t.archived : batch.state === 'closed' && t.batchState.closed,
            // As 2027-11-26 and 11/26 too.
            words: localOf(batch.startsAt, campaign?.timeZone ?? BROWSER_ZONE).replace(
              /\d{4}-(\d\d)-(\d\d)/,
              '$1/$2 $&',
            ),
          }),
        )
      : [];

  return world.channels.flatMap((channel) => {
    const top = row('channel', channel, undefined);
    const campaigns = world.campaigns.filter(({ channelId }) => level !== 'channel' && channelId === channel.id);
    return [
      top,
      ...slots(batches.get(`${channel.id}/`) ?? [], top),
      ...campaigns.flatMap((campaign) => {
        const own = batches.get(`${channel.id}/${campaign.id}`) ?? [];
        const starts = own.flatMap(({ startsAt }) => (startsAt ? new Date(startsAt) : []));
        const days = new Intl.DateTimeFormat(t.locale, {
          dateStyle: 'medium',
          timeZone: campaign.timeZone ?? undefined,
        });
        const when = starts[0] ? days.formatRange(starts[0], starts.at(-1) as Date) : '';
        const head = row('campaign', campaign, top, { badge: campaign.archived && t.archived });
        return [{ ...head, when }, ...slots(own, head, campaign)];
      }),
    ];
  });
}

/** The rows that lie in the one at this index. */
function within(rows: Row[], at: number): Row[] {
  const { level } = rows[at] as Row;
  let end = at + 1;
  while (level !== 'batch' && rows[end] && !['channel', level].includes((rows[end] as Row).level)) end++;
  return rows.slice(at + 1, end);
}

/** The places to choose from. `best` is the first that has every word of the search. */
export function useMatches(props: Props, search: string): { rows: Row[]; best: Row | undefined } {
  const words = folded(search).match(/\S+/g) ?? [];
  const all = useRows(props, words.length > 0);
  const fits = (row: Row): boolean => words.every((word) => row.words.includes(word));
  // What a match is in stays above it, since slots share their names.
  const rows = all.filter((row, at) => fits(row) || within(all, at).some(fits));
  return { rows, best: words.length > 0 ? rows.find(fits) : undefined };
}
