import { DECIDING } from './approvals/deciding-operations.js';
import { HEALTH } from './health.js';
import { JOBS } from './jobs/routes.js';
import { openApiRoute } from './platform/http/openapi.js';
import type { Route } from './platform/http/route.js';
import { READING } from './reading.js';
import { SETTING_UP } from './setup/routes.js';
import { REINDEXING } from './solr/routes.js';

const SERVED = [...SETTING_UP, ...READING, ...JOBS, ...REINDEXING, HEALTH];

/** Every route but those that decide, which have functions of their own. */
export const ROUTES: Route[] = [...SERVED, openApiRoute([...DECIDING, ...SERVED])];
