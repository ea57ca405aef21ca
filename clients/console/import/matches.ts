import type { Inspection } from '../../sheets/import/inspect.js';
import { ATTRIBUTE_PREFIX, headerKey } from '../../sheets/table/headers.js';
import type { Matching } from '../../sheets/table/layout.js';
import { inWorker } from '../sheets/in-worker.js';
import type { ImportTask } from '../sheets/worker.js';
import { type Read, useLoaded } from '../state/queries.js';
import { useSession } from '../state/session.js';
import { keep, readKept } from '../state/use-kept.js';
import { type Choices, type Draft, edit } from './import-state.js';

/** A column of a grid of quotas. Its header names a group or a batch, so it needs no match. */
export const GRID = '*';
/** How many sets of headers are remembered. The one that was matched longest ago goes first. */
const KEPT_FILES = 50;

type Kept = [headers: string, choices: [header: string, target: string][]][];

export interface Matches {
  choices: Choices;
  /** They are those of an earlier file with these headers. */
  remembered: boolean;
  /** What each of the inspection's columns is read as. */
  matched: (string | undefined)[];
  /** Returns the choices that this leads to. */
  choose(header: string, target: string): Choices;
  forget(): void;
}

/** Only what the operator chose is passed on. The rest is matched as the command would match it. */
export function matchingOf(choices: Choices): Matching {
  const matched = [...choices].filter(([, target]) => target !== '' && target !== GRID);
  return {
    columns: Object.fromEntries(matched.map(([header, target]) => [target, header])),
    skip: [...choices.keys()].filter((header) => choices.get(header) === ''),
  };
}

/** The draft's matches, which this browser keeps for the user by the file's headers, in any order, case and spacing. */
function matchesOf(userId: string, draft: Draft, { columns, fields }: Inspection): Matches {
  const name = `matches.${userId}`;
  const key = JSON.stringify([draft.kind, ...columns.map(({ header }) => headerKey(header)).sort()]);
  const readAll = (): Kept => readKept(name, 'localStorage') ?? [];
  const kept = new Map(new Map(readAll()).get(key));
  // A single batch has fewer fields than a campaign.
  const fits = (target: string): boolean =>
    ['', GRID, ...fields].includes(target) || target.startsWith(ATTRIBUTE_PREFIX);
  const recalled = columns.flatMap(({ header }): [string, string][] => {
    const target = kept.get(headerKey(header));
    return target !== undefined && fits(target) ? [[header, target]] : [];
  });
  const choices = draft.choices ?? new Map(recalled);
  const matched = columns.map(({ header, targets }) => choices.get(header) ?? targets[0]);

  function save(next: Choices): Choices {
    const others = readAll().filter(([headers]) => headers !== key);
    for (const [header, target] of next) kept.set(headerKey(header), target);
    keep(name, next.size > 0 ? [...others, [key, [...kept]]].slice(-KEPT_FILES) : others, 'localStorage');
    edit({ choices: next });
    return next;
  }
  return {
    choices,
    remembered: !draft.choices && choices.size > 0,
    matched,
    choose(header, target) {
      // A field has one column, so the one that had it is left out.
      const displaced = columns.filter((_, index) => target !== GRID && matched[index] === target);
      return save(new Map([...choices, ...displaced.map((each) => [each.header, ''] as const), [header, target]]));
    },
    forget: () => void save(new Map()),
  };
}

export const keyOf = (file: File | undefined): unknown[] => [file?.name, file?.size, file?.lastModified];

function useInspection(task: ImportTask | undefined, matching?: Matching): Read<Inspection> {
  const session = useSession();
  const { file, kind, into, options } = task ?? {};
  return useLoaded(
    ['inspect', keyOf(file), session.language, kind, into?.type, options?.encoding, options?.sheet, matching],
    (signal) =>
      inWorker(session, 'inspect', { ...(task as ImportTask), options: { ...options, ...matching } }, { signal }),
    { once: true, enabled: Boolean(task) },
  );
}

/** The file's columns, and what each is read as. */
export function useMatches(
  userId: string,
  draft: Draft,
  task: ImportTask | undefined,
): { inspection: Read<Inspection>; matches: Matches | undefined } {
  const inspection = useInspection(task);
  const plain = inspection.data;
  const choices = plain ? matchesOf(userId, draft, plain).choices : new Map();
  // Matching one column may change what the others are taken for.
  const { data: chosen } = useInspection(choices.size > 0 ? task : undefined, matchingOf(choices));
  const sameHeader = chosen && chosen.sheet === plain?.sheet && chosen.headerLine === plain?.headerLine;
  return { inspection, matches: plain && matchesOf(userId, draft, sameHeader ? chosen : plain) };
}
