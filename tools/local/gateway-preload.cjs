// Node loads this ahead of serverless, in the gateway's process. It is plain JavaScript, as nothing compiles there.

// Our stdin closes whenever the parent process dies, so even its SIGKILL leaves no gateway holding the port.
process.stdin.on('end', () => process.exit()).resume();
process.stdin.unref();

// On a new machine serverless takes seconds to compile the schema of serverless.yml, even with validation turned off.
// Packaging still checks the file.
require('serverless/lib/classes/config-schema-handler').prototype.validateConfig = async () => {};
