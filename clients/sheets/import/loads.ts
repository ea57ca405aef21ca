import { LIMITS, payloadBytes } from '../../../shared/contract/fields.js';

/** Leaves room for what a body has around its rows. They are measured as Lambda does, which never counts less than the API. */
const MAX_ROW_BYTES = LIMITS.bodyBytes - 1_000;

export interface Load {
  batchId: string;
  applications: object[];
  /** The line in the file of each. */
  lines: number[];
  bytes: number;
}

/** Adds to the last load, or starts another where that one would pass either of the API's limits. */
export function addToLoads(loads: Load[], line: number, application: object, batchId = ''): void {
  const bytes = payloadBytes(JSON.stringify(application));
  let load = loads.at(-1);
  if (!load || load.lines.length === LIMITS.loadedApplications || load.bytes + bytes > MAX_ROW_BYTES) {
    load = { batchId, applications: [], lines: [], bytes: 0 };
    loads.push(load);
  }
  load.applications.push(application);
  load.lines.push(line);
  load.bytes += bytes;
}
