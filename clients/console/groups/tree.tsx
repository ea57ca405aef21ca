import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { GroupRecord } from '../../api/index.js';
import { Button } from '../parts/basics.js';
import { options } from '../parts/fields.js';
import { useTexts } from '../state/session.js';
import { useView } from '../state/view.js';
import { folded, groupLabels } from './label.js';
import { groupTexts } from './texts.js';

/** A tree opens as many levels as fit in this many rows. */
const FIRST_ROWS = 40;

export interface Branch {
  group: GroupRecord;
  /** Tells it from any other group. */
  label: string;
  /** Does so beside its path. */
  name: string;
  /** From the top down. */
  above: GroupRecord[];
  /** At every depth. */
  below: GroupRecord[];
}

/** Each group before its children, and those by name. */
export function branchesOf(groups: GroupRecord[], locale: string): Branch[] {
  const { compare } = new Intl.Collator(locale, { numeric: true });
  const sorted = groups.toSorted((a, b) => compare(a.name, b.name));
  const labelOf = groupLabels(groups);
  const under = (above: GroupRecord[]): Branch[] =>
    sorted
      .filter(({ parentId }) => parentId === (above.at(-1)?.id ?? null))
      .flatMap((group) => {
        const rest = under([...above, group]);
        const label = labelOf(group.id);
        const name = label.endsWith(group.name) ? group.name : label;
        return [{ group, label, name, above, below: rest.map((branch) => branch.group) }, ...rest];
      });
  return under([]);
}

const pathOf = ({ name, above }: Branch): string => [...above.map((group) => group.name), name].join(' › ');

export interface Tree {
  branches: Branch[];
  /** What the search and the folds leave. */
  shown: Branch[];
  searching: boolean;
  /** A word of the search is in this member's id. */
  finds(userId: string): boolean;
  isOpen(branch: Branch): boolean;
  setOpen(branches: Branch[], open: boolean): void;
}

/**
 * Each word of a search must be in a group's path, id or members. It keeps what is above and below each match.
 * The way to `revealed` is open until the user folds it.
 */
export function useTree(groups: GroupRecord[], revealed?: string): Tree {
  const { locale } = useTexts();
  const words = folded(useView().params.q ?? '').match(/[^\s›]+/g) ?? [];
  const searching = words.length > 0;
  const [chosen, setChosen] = useState(new Map<string, boolean>());
  const branches = branchesOf(groups, locale);
  const tooDeep = branches.map(({ above }) => above.length).sort((a, b) => a - b)[FIRST_ROWS] ?? Infinity;
  const way = branches.find(({ group }) => group.id === revealed)?.above ?? [];
  const opens = (group: GroupRecord, depth: number): boolean =>
    chosen.get(group.id) ?? (depth + 1 < tooDeep || way.includes(group));
  function isMatch(branch: Branch): boolean {
    const text = folded([pathOf(branch), branch.group.id, ...branch.group.members].join(' '));
    return words.every((word) => text.includes(word));
  }
  const matches = new Set(searching ? branches.filter(isMatch).map(({ group }) => group) : []);
  return {
    branches,
    shown: branches.filter(({ group, above, below }) =>
      searching ? [group, ...above, ...below].some((other) => matches.has(other)) : above.every(opens),
    ),
    searching,
    finds: (userId) => words.some((word) => folded(userId).includes(word)),
    isOpen: ({ group, above }) => opens(group, above.length),
    setOpen: (some, open) => setChosen(new Map([...chosen, ...some.map(({ group }) => [group.id, open] as const)])),
  };
}

export function TreeBar({ tree, children }: { tree: Tree; children?: ComponentChildren }): JSX.Element {
  const t = useTexts(groupTexts);
  const { params, go } = useView();
  const allShown = tree.shown.length === tree.branches.length;
  return (
    <div class="tree-bar">
      <input
        type="search"
        aria-label={t.searchGroups}
        placeholder={t.searchGroups}
        value={params.q ?? ''}
        onInput={(event) => go({ q: event.currentTarget.value }, { replace: true })}
      />
      {!tree.searching && tree.branches.some(({ below }) => below.length > 0) && (
        <Button kind="quiet" onClick={() => tree.setOpen(tree.branches, !allShown)}>
          {allShown ? t.foldAll : t.unfoldAll}
        </Button>
      )}
      <div class="verbs group-verbs">{children}</div>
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
      {branch.below.length > 0 && !tree.searching && (
        <button
          type="button"
          class="fold"
          aria-label={t.groupsUnder(branch.label)}
          aria-expanded={open}
          onClick={() => tree.setOpen([branch], !open)}
        />
      )}
      {children}
    </div>
  );
}

export const groupOptions = (branches: Branch[]): JSX.Element[] =>
  options(branches.map(({ group, label }) => ({ id: group.id, name: label })));
