import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { GroupRecord } from '../../api/index.js';
import { Button } from '../parts/basics.js';
import { options } from '../parts/fields.js';
import { useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import { groupTexts } from './texts.js';

/** A tree opens as many levels as fit in this many rows. */
const FIRST_ROWS = 40;

export interface Branch {
  group: GroupRecord;
  /** From the top down. */
  above: GroupRecord[];
  /** At every depth. */
  below: GroupRecord[];
}

/** Each group before its children, and those by name. */
export function branchesOf(groups: GroupRecord[], locale: string): Branch[] {
  const { compare } = new Intl.Collator(locale, { numeric: true });
  const sorted = groups.toSorted((a, b) => compare(a.name, b.name));
  const under = (above: GroupRecord[]): Branch[] =>
    sorted
      .filter(({ parentId }) => parentId === (above.at(-1)?.id ?? null))
      .flatMap((group) => {
        const rest = under([...above, group]);
        return [{ group, above, below: rest.map((branch) => branch.group) }, ...rest];
      });
  return under([]);
}

export const pathOf = ({ group, above }: Branch): string => [...above, group].map(({ name }) => name).join(' › ');

export interface Tree {
  branches: Branch[];
  /** What the search and the folds leave. */
  shown: Branch[];
  search: string;
  isOpen(branch: Branch): boolean;
  setOpen(branches: Branch[], open: boolean): void;
}

/** A search keeps what is above and below each match. The way to `revealed` is open until the user folds it. */
export function useTree(groups: GroupRecord[], revealed?: string): Tree {
  const { locale } = useTexts();
  const search = (useView().params.q ?? '').trim().toLowerCase();
  const [chosen, setChosen] = useState(new Map<string, boolean>());
  const branches = branchesOf(groups, locale);
  const tooDeep = branches.map(({ above }) => above.length).sort((a, b) => a - b)[FIRST_ROWS] ?? Infinity;
  const way = branches.find(({ group }) => group.id === revealed)?.above ?? [];
  const opens = (group: GroupRecord, depth: number): boolean =>
    chosen.get(group.id) ?? (depth + 1 < tooDeep || way.includes(group));
  const matches = new Set(
    groups.filter(({ id, name, members }) =>
      [id, name, ...members].some((text) => text.toLowerCase().includes(search)),
    ),
  );
  return {
    branches,
    shown: branches.filter(({ group, above, below }) =>
      search ? [group, ...above, ...below].some((other) => matches.has(other)) : above.every(opens),
    ),
    search,
    isOpen: ({ group, above }) => opens(group, above.length),
    setOpen: (some, open) => setChosen(new Map([...chosen, ...some.map(({ group }) => [group.id, open] as const)])),
  };
}

export function TreeBar({ tree, children }: { tree: Tree; children?: ComponentChildren }): JSX.Element {
  const t = useTexts(groupTexts);
  const { params, go } = useView();
  const allShown = tree.shown.length === tree.branches.length;
  return (
    <div class="filters">
      <input
        type="search"
        aria-label={t.searchGroups}
        placeholder={t.searchGroups}
        value={params.q ?? ''}
        onInput={(event) => go({ q: event.currentTarget.value }, { replace: true })}
      />
      {!tree.search && tree.branches.some(({ below }) => below.length > 0) && (
        <Button kind="quiet" onClick={() => tree.setOpen(tree.branches, !allShown)}>
          {allShown ? t.foldAll : t.unfoldAll}
        </Button>
      )}
      {children}
    </div>
  );
}

/** A row's indent and its folding button, before its name. */
export function Twig(props: { tree: Tree; branch: Branch; children: ComponentChildren }): JSX.Element {
  const { tree, branch, children } = props;
  const t = useTexts(groupTexts);
  const open = tree.isOpen(branch);
  return (
    <div class="twig" style={{ '--depth': branch.above.length }}>
      {branch.below.length > 0 && !tree.search && (
        <button
          type="button"
          class="fold"
          aria-label={t.groupsUnder(branch.group.name)}
          aria-expanded={open}
          onClick={() => tree.setOpen([branch], !open)}
        />
      )}
      {children}
    </div>
  );
}

export const groupOptions = (branches: Branch[]): JSX.Element[] =>
  options(branches.map((branch) => ({ id: branch.group.id, name: pathOf(branch) })));
