// Where a file could mean two things, and one of them loses data or decides something, the import asks.

import { type Column, describeFault, type Fault } from '../table/faults.js';
import type { Message } from '../table/messages.js';

const MAX_LISTED = 50;

export interface Answers {
  /** New applications take the decisions that the file gives them. */
  history?: boolean;
  /** Leaves out the status and the rest of the history, so that new applications are pending. */
  skipHistory?: boolean;
  blanks?: 'keep' | 'clear';
  conflicts?: 'skip' | 'overwrite';
  members?: 'add' | 'replace';
}

/** What is asked, and then the two readings. */
const TOPICS = {
  batch: [
    'Rows that name another batch',
    '--campaign ID, in place of --batch, sends each row to the batch that it names',
    '--skip batchId puts every row into this batch',
  ],
  history: [
    'New rows that are already decided',
    '--skip-history makes them pending',
    '--history stores these decisions, without a review',
  ],
  blanks: ['Blank cells over stored values', '--blanks keep keeps the values', '--blanks clear erases them'],
  conflicts: [
    'Rows that someone changed since the export, or that name another seller',
    '--conflicts skip leaves these rows out',
    '--conflicts overwrite stores them as the file has them',
  ],
  members: [
    'Members whom the file leaves out',
    '--members add keeps them, and only adds',
    '--members replace removes them',
  ],
};

export type Topic = keyof typeof TOPICS;

export interface Question {
  topic: Topic;
  count: number;
  /** The first of `count`. */
  cases: Fault[];
}

/** The file can be read in more than one way. Nothing was changed. */
export class QuestionsError extends Error {
  constructor(
    source: string,
    readonly questions: Question[],
  ) {
    const parts = questions.flatMap(({ topic, count, cases }) => {
      const [asked, one, other] = TOPICS[topic];
      const more = count > cases.length ? [`  and ${count - cases.length} more.`] : [];
      return ['', `${asked}: ${count}.`, ...cases.map(describeFault), ...more, `Either ${one},`, `or ${other}.`];
    });
    super([`${source} can be read in more than one way. Nothing was changed.`, ...parts].join('\n'));
  }
}

/** Gathers the cases of every question, answered or not, so that all the open ones are asked in one go. */
export class Questions {
  private readonly met = new Map<Topic, Question>();

  constructor(
    private readonly source: string,
    private readonly answers: Answers,
  ) {}

  add(topic: Topic, line: number, column: Column | undefined, message: Message): void {
    const question = this.met.get(topic) ?? { topic, count: 0, cases: [] };
    this.met.set(topic, question);
    if (++question.count <= MAX_LISTED) question.cases.push({ ...message, line, column });
  }

  /** Either answer to `batch` makes its cases go away. */
  open(): Question[] {
    return (Object.keys(TOPICS) as Topic[]).flatMap((topic) =>
      topic !== 'batch' && this.answers[topic] ? [] : (this.met.get(topic) ?? []),
    );
  }

  throwIfOpen(): void {
    if (this.open().length > 0) throw new QuestionsError(this.source, this.open());
  }

  /** What the answers came to. */
  counts(): Record<'valuesCleared' | 'conflictsSkipped' | 'conflictsOverwritten', number> {
    const { blanks, conflicts } = this.answers;
    const count = (topic: Topic, applies: boolean): number => (applies ? (this.met.get(topic)?.count ?? 0) : 0);
    return {
      valuesCleared: count('blanks', blanks === 'clear'),
      conflictsSkipped: count('conflicts', conflicts === 'skip'),
      conflictsOverwritten: count('conflicts', conflicts === 'overwrite'),
    };
  }
}
