import type { ComponentChildren, JSX } from 'preact';
import type { RepairRecord } from '../../../shared/contract/records.js';
import type { ApplicationRecord, ChangeRecord, TransferRecord } from '../../api/index.js';
import { nameIn } from '../groups/refusals.js';
import { conflictTexts } from '../language/conflict.js';
import { Button, figure, Time } from '../parts/basics.js';
import { reviewedText } from '../state/reviewed.js';
import { fieldsOf } from '../state/seen.js';
import { useTexts } from '../state/session.js';
import { auditTexts } from './texts.js';

/** A longer list of members is folded. */
const MAX_NAMES = 10;

type Fields = Record<string, unknown>;
type Line = [label: string, value: ComponentChildren];

export type Names = Record<'groups' | 'batches' | 'campaigns' | 'channels', { id: string; name: string }[]>;

interface Props {
  change: ChangeRecord;
  /** With what is archived or deleted, as far as it is known. */
  names: Names;
  /** Those that the page's changes moved. */
  applications: ApplicationRecord[];
  timeZone: string | undefined;
  onUser(userId: string): void;
}

function zoneName(timeZone: string, locale: string): string {
  const parts = new Intl.DateTimeFormat(locale, { timeZone, timeZoneName: 'longGeneric' }).formatToParts();
  return `${parts.find(({ type }) => type === 'timeZoneName')?.value} (${timeZone})`;
}

/** One change in an operator's words: what happened, to what, and each field that differs. */
export function ChangeEntry({ change, names, applications, timeZone, onUser }: Props): JSX.Element {
  const t = { ...useTexts(conflictTexts), ...useTexts(auditTexts) };
  const { kind, subjectId, userId, changedAt, truncated } = change;
  const { groups, batches, campaigns, channels } = names;
  const [old, now] = [fieldsOf(change.before), fieldsOf(change.after)];
  const lists: Record<string, { id: string; name: string }[]> = {
    parentId: groups,
    groupId: groups,
    assignedGroupId: groups,
    chargedGroupId: groups,
    batchId: batches,
    campaignId: campaigns,
    channelId: channels,
  };
  const words: Record<string, string> = { ...t.batchState, ...t.channelKinds };

  function show(field: string, value: unknown): ComponentChildren {
    if (value === undefined || value === null || String(value) === '') return t.none;
    if (lists[field]) return nameIn(lists[field], value);
    if (field === 'timeZone') return zoneName(String(value), t.locale);
    if (field.endsWith('At')) return <Time iso={String(value)} timeZone={timeZone} />;
    if (Array.isArray(value)) return reviewedText(value, t);
    if (field === 'state' || field === 'kind') return words[String(value)];
    return figure(value as string | number, t.locale);
  }
  const step = (field: string, from: unknown, to: unknown): ComponentChildren => (
    <>
      {change.before !== null && <>{show(field, from)} → </>}
      {show(field, to)}
    </>
  );
  const differing = (labels: Record<string, string>): Line[] =>
    Object.entries(labels)
      .filter(([field]) => String(old[field] ?? '') !== String(now[field] ?? ''))
      .map(([field, label]) => [label, step(field, old[field], now[field])]);
  function membersOnlyIn(one: Fields, other: Fields, label: string): Line[] {
    const others = new Set(other.members as string[] | undefined);
    const only = ((one.members ?? []) as string[]).filter((member) => !others.has(member));
    if (only.length <= MAX_NAMES) return only.length > 0 ? [[label, only.join(', ')]] : [];
    return [
      [
        label,
        <details key={label}>
          <summary>{figure(only.length, t.locale)}</summary>
          {only.join(', ')}
        </details>,
      ],
    ];
  }

  function describe(): [what: string, subject: string, lines: Line[]] {
    const batch = nameIn(batches, subjectId.split('/')[0]);
    switch (kind) {
      case 'quota':
        return [
          change.after ? t.did.quota : t.did.quotaRemoved,
          `${nameIn(groups, now.groupId ?? old.groupId)} · ${batch}`,
          differing({ limit: t.limit }),
        ];
      case 'quota_transfer': {
        const [before, after] = [change.before, change.after] as [TransferRecord, TransferRecord];
        const side = (name: 'from' | 'to'): Line => [
          nameIn(groups, after[name].groupId),
          step('limit', before[name].limit, after[name].limit),
        ];
        return [t.did.transfer, batch, [side('from'), side('to')]];
      }
      case 'applications': {
        const counts = Object.entries(t.loadCounts).filter(([field]) => now[field]);
        return [t.did.load, batch, counts.map(([field, label]) => [label, show(field, now[field])])];
      }
      case 'application': {
        if (!change.after) return [t.did.deletion, String(old.title), [[t.batch, show('batchId', old.batchId)]]];
        const title = applications.find(({ id }) => id === subjectId)?.title ?? subjectId;
        if (old.status !== now.status) return [t.did.restore, title, [[t.batch, show('batchId', now.batchId)]]];
        const lines = differing({ batchId: t.batch, assignedGroupId: t.assignedTo, chargedGroupId: t.chargedTo });
        return [old.batchId === now.batchId ? t.did.reassignment : t.did.move, title, lines];
      }
      case 'repair': {
        const { quotas, caps } = change.after as RepairRecord['repaired'];
        const counters = [
          ...quotas.map((quota) => ({ ...quota, name: nameIn(groups, quota.groupId) })),
          ...caps.map((cap) => ({ ...cap, name: t.capOf(cap.scope, cap.per) })),
        ];
        const moved = ({ was, used }: (typeof counters)[number]): string =>
          `${figure(was, t.locale)} → ${figure(used, t.locale)}`;
        return [t.did.repair, batch, counters.map((counter) => [counter.name, moved(counter)])];
      }
      case 'erasure':
        return [t.changeKinds.erasure, '', differing(t.erasedCounts)];
      case 'member':
        if (!change.after) return [t.did.left, subjectId, [[t.group, show('groupId', old.groupId)]]];
        return [change.before ? t.did.changedGroup : t.did.joined, subjectId, differing({ groupId: t.group })];
      default: {
        const members = [...membersOnlyIn(now, old, t.membersAdded), ...membersOnlyIn(old, now, t.membersRemoved)];
        const subject = nameIn(
          { group: groups, batch: batches, campaign: campaigns, channel: channels }[kind],
          subjectId,
        );
        if (!change.after) return [t.deleted(t.changeKinds[kind]), subject, members];
        const archive = Boolean(old.archived) !== Boolean(now.archived) && (now.archived ? t.putAway : t.broughtBack);
        const what = (change.before ? archive || t.changed : t.created)(t.changeKinds[kind]);
        const lines = differing(change.before ? { name: t.name, ...t.settings } : t.settings);
        return [what, subject, [...lines, ...members]];
      }
    }
  }

  const [what, subject, lines] = describe();
  return (
    <li>
      <small>
        <Time iso={changedAt} timeZone={timeZone} />{' '}
        <Button kind="link" onClick={() => onUser(userId)}>
          {userId}
        </Button>
      </small>
      <div>
        <p>
          <strong>{what}</strong> <bdi>{subject}</bdi>
        </p>
        <ul>
          {lines.map(([label, value], index) => (
            <li key={index}>
              <span class="muted">{t.labelled(label)}</span> {value}
            </li>
          ))}
          {truncated && <li class="muted">{t.membersLeftOut}</li>}
        </ul>
      </div>
    </li>
  );
}
