#!/usr/bin/env node
import { EXIT, note, showProgress } from './output.js';
import { createProgram } from './program.js';

// On Node 20 the AWS SDK prints nine lines about its own future releases.
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';

await createProgram()
  .parseAsync()
  .catch((error: Error) => {
    showProgress();
    note(`error: ${error.name === 'AbortError' ? 'interrupted' : error.message}`);
    process.exitCode = EXIT.failed;
  });
