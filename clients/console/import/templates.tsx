import type { JSX } from 'preact';
import { Button } from '../parts/basics.js';
import { download, FORMATS } from '../sheets/download.js';
import { inWorker } from '../sheets/in-worker.js';
import { sheetTexts } from '../sheets/texts.js';
import type { ImportKind } from '../sheets/worker.js';
import { change } from '../state/changes.js';
import { useSession, useTexts } from '../state/session.js';
import type { Destination } from './destination.js';
import { importTexts } from './texts.js';

export function Templates({ kind, into }: { kind: ImportKind; into: Destination }): JSX.Element {
  const session = useSession();
  const t = { ...useTexts(sheetTexts), ...useTexts(importTexts) };
  function save(format: keyof typeof FORMATS): void {
    const file = `${into.name} - ${t.kinds[kind]} - ${t.template}.${format}`;
    void change({
      what: t.exporting(file),
      async send() {
        download(await inWorker(session, 'template', { kind, into, format, captions: t.captions }), file);
        return t.downloaded(file);
      },
    });
  }
  return (
    <p class="templates">
      <span>{t.templateHint}</span>
      {(['xlsx', 'csv'] as const).map((format) => (
        <Button key={format} label={`${t.template}: ${FORMATS[format]}`} onClick={() => save(format)}>
          {FORMATS[format]}
        </Button>
      ))}
      {kind === 'quotas' && into.type === 'campaign' && <span class="muted">{t.blankQuota}</span>}
    </p>
  );
}
