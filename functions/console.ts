import middy from '@middy/core';
import { CONSOLE_SETTINGS, serveConsole } from '../shared/platform/http/console.js';
import { problemReplies } from '../shared/platform/http/problem-replies.js';
import { readSettings } from '../shared/platform/settings.js';
import { createTelemetry, observedBy } from '../shared/platform/telemetry.js';

const config = readSettings(process.env, [...CONSOLE_SETTINGS]);
const telemetry = createTelemetry(config);

// The build puts the console's files beside this function's bundle.
export const handler = middy(observedBy(telemetry))
  .use(problemReplies(telemetry))
  .handler(serveConsole(config, new URL('public/', import.meta.url)));
