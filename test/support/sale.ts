let sales = 0;

export async function succeeds(request) {
  const { status, body } = await request;
  if (status >= 300) throw new Error(`Answered ${status}: ${JSON.stringify(body)}`);
  return body;
}

/** Such as `200` or `409 changed`. */
export async function codeOf(request) {
  const { status, body } = await request;
  return `${status} ${body?.code ?? ''}`.trim();
}

export const outcomes = ({ body }) => body.results.map(({ outcome }) => outcome);

/**
 * A channel of its own, set up through the API: `head` leads the leaves `group` (ann and bob) and `other` (cat),
 * and only `group` has a quota in the open batch.
 */
export async function seedSale(system, { limit = 10, applications = 3, kind = 'flash_sale' } = {}) {
  const n = ++sales;
  const [channel, batch, top, group, other] = ['channel', 'batch', 'top', 'group', 'other'].map((name) => name + n);
  const [head, ann, bob, cat] = ['head', 'ann', 'bob', 'cat'].map((name) => `${name}${n}@example.com`);
  const ids = Array.from({ length: applications }, (_, index) => `s${n}-a${index}`);
  const put = (url, body) => succeeds(system.operator.put(url, body));
  const load = (list, into = batch) => system.operator.post(`/v1/batches/${into}/applications`, { applications: list });

  await put(`/v1/channels/${channel}`, { name: 'Flash', kind });
  await put(`/v1/groups/${top}`, { channelId: channel, name: 'All', members: [head] });
  await put(`/v1/groups/${group}`, { channelId: channel, name: 'Home', parentId: top, members: [ann, bob] });
  await put(`/v1/groups/${other}`, { channelId: channel, name: 'Toys', parentId: top, members: [cat] });
  await put(`/v1/batches/${batch}`, { channelId: channel, name: 'Friday' });
  await put(`/v1/batches/${batch}/quotas/${group}`, { limit });
  await succeeds(load(ids.map((id) => ({ id, title: `Item ${id}` }))));

  return {
    channel,
    batch,
    top,
    group,
    other,
    head,
    ann,
    bob,
    cat,
    ids,
    load,
    lockKey: `Check_Lock_${group}_${batch}`,
    quota: (used, quotaLimit = limit) => ({ groupId: group, batchId: batch, limit: quotaLimit, used }),
    setState: (state) => system.operator.put(`/v1/batches/${batch}`, { channelId: channel, name: 'Friday', state }),
    /** Straight from the tables: the group's counter, and the approved applications. */
    async stored() {
      const [row] = await system.sql(
        `SELECT used, array(SELECT id FROM applications WHERE batch_id = $1 AND status = 'approved' ORDER BY seq) AS approved
         FROM quotas WHERE batch_id = $1 AND group_id = $2`,
        [batch, group],
      );
      return row;
    },
  };
}
