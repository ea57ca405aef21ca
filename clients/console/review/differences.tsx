import type { JSX } from 'preact';
import type { ApplicationRecord, EventRecord } from '../../api/index.js';
import { figure } from '../parts/basics.js';
import { useRead } from '../state/queries.js';
import { useTexts } from '../state/session.js';
import type { Sale } from '../state/world.js';

type Described = Partial<ApplicationRecord>;
type Value = string | number | null | undefined;

/** An attribute's label, and its value as text. Any other number may be a year or a code, so its digits are not grouped. */
export function useAttributes(): { label(name: string): string; show(name: string, value: Value): string } {
  const t = useTexts();
  const known = new Map([
    ['price', t.price],
    ['stock', t.stock],
  ]);
  return {
    label: (name) => known.get(name) ?? name,
    show: (name, value) => (/price|stock|價|庫存/i.test(name) ? figure(value, t.locale) : String(value ?? '–')),
  };
}

export const attributeOf = ({ attributes = {} }: Described, name: string): Value =>
  Object.hasOwn(attributes, name) ? attributes[name] : undefined;

/** The application as it was before the event. */
export const before = ({ data }: EventRecord): Described => ({
  ...data.application,
  attributes: data.truncated ? undefined : data.application?.attributes,
  ...data.previous,
});

/** Of an archived batch, which the page has not read. */
function BatchName({ id }: { id: string }): JSX.Element {
  return <bdi>{useRead('getBatch', { id }, { pinned: true }).data?.name ?? id}</bdi>;
}

/** What differs in two descriptions of one application. */
export function Differences({
  was,
  is,
  sale,
}: {
  was: Described;
  is: Described;
  sale: Pick<Sale, 'groups' | 'batches'>;
}): JSX.Element {
  const t = useTexts();
  const { label, show } = useAttributes();
  const named = (field: string, value: Value): string | JSX.Element => {
    const among: { id: string; name: string }[] =
      field === 'batchId' ? sale.batches : field === 'assignedGroupId' ? sale.groups : [];
    const name = among.find(({ id }) => id === value)?.name;
    return name ?? (field === 'batchId' && value ? <BatchName id={String(value)} /> : String(value ?? '–'));
  };
  const fields = (Object.keys(t.fields) as (keyof typeof t.fields)[])
    .filter((field) => was[field] !== is[field])
    .map((field) => [t.fields[field], named(field, was[field]), named(field, is[field])]);
  const attributes = Object.keys(was.attributes && is.attributes ? { ...was.attributes, ...is.attributes } : {})
    .filter((name) => attributeOf(was, name) !== attributeOf(is, name))
    .map((name) => [label(name), show(name, attributeOf(was, name)), show(name, attributeOf(is, name))]);
  return (
    <ul class="differences">
      {[...fields, ...attributes].map(([name, before, after]) => (
        <li key={String(name)}>
          <bdi>{name}</bdi>: <del>{before}</del> → <ins>{after}</ins>
        </li>
      ))}
    </ul>
  );
}
