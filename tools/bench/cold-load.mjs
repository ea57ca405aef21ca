// Loads a handler as a new Lambda instance would. Given a JWKS's URL, it also uses what Node loads only when a first
// approval needs it: fetch with its HTTP parser, and Web Crypto. It prints the milliseconds since its start.
const [file, jwksUrl] = process.argv.slice(2);
await import(file);
if (jwksUrl) {
  await (await fetch(jwksUrl)).json();
  await crypto.subtle.digest('SHA-256', new Uint8Array());
}
process.stdout.write(String(performance.now()), () => process.exit());
