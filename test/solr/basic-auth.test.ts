import { expect, test } from 'vitest';
import { startSolr } from '../../tools/local/solr.js';
import { scratchFolder, stoppedAfterTest } from '../local/servers.js';
import { seedSale } from '../support/sale.js';
import { useSystem } from '../support/system.js';
import { search } from './core.js';
import { coreAt } from './core-at.js';

const system = useSystem();

test('the right password works, a wrong one fails no approval, and neither is ever shown', async () => {
  const basicAuth = { user: 'indexer', password: 'hunter2 @:/%' };
  const solr = await stoppedAfterTest(startSolr({ dataDir: scratchFolder(), basicAuth }));
  const core = coreAt(solr.url);
  await core.warmUp();
  const right = await system.spawn({ SOLR_URL: solr.url });
  const wrong = await system.spawn({ SOLR_URL: solr.url.replace('hunter2', 'hunter3') });
  const sale = await seedSale({ ...system, ...right });
  const useEverything = async (functions, id) => ({
    approval: await functions.as(sale.ann).approve(id),
    sweep: await functions.invoke('sweep', {}),
    commit: await core.commit(),
    found: await search(functions.operator, sale.batch, 'item'),
    audit: await functions.operator.get(`/v1/batches/${sale.batch}/audit`),
    health: await functions.http('GET', '/health'),
    rebuild: await functions.operator.post('/v1/reindex'),
  });

  const refused = await useEverything(wrong, sale.ids[0]);
  expect(refused).toMatchObject({
    approval: { status: 200 },
    found: { by: 'postgres', ids: sale.ids },
    audit: { body: { groups: [{ rows: 1, solr: null }] } },
    health: { body: { solr: 'down', index: { pending: 1 } } },
  });
  const admitted = await useEverything(right, sale.ids[1]);
  expect(admitted).toMatchObject({
    approval: { status: 200 },
    found: { by: 'solr', ids: sale.ids },
    audit: { body: { groups: [{ rows: 2, solr: 2 }] } },
    health: { body: { solr: 'ok', index: { pending: 0 } } },
  });

  await Promise.all([right.stop(), wrong.stop()]);
  const shown = JSON.stringify([refused, admitted, right.output, wrong.output]);
  expect(shown).toContain('Solr answered 401');
  expect(shown).not.toContain('hunter');
  expect(shown).not.toContain(btoa('indexer:hunt'));
});
