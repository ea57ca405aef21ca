export const FORMATS = { xlsx: 'Excel', csv: 'CSV' } as const;
/** Long enough for any browser to have begun the download. */
const KEEP_BLOB_MS = 60_000;

export function download(blob: Blob, name: string): void {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_BLOB_MS);
}
