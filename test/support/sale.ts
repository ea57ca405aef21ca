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
  const load = (list, into = batch) => system.operator.post(`/v1/batches/${into}/applications`, { applications: list });

  const putBatch = (fields, id = batch) => system.operator.put(`/v1/batches/${id}`, fields);
  const putGroup = (id, fields) =>
    system.operator.put(`/v1/groups/${id}`, { channelId: channel, name: 'G', ...fields });
  const putLimit = (limit, of = group, id = batch) => system.operator.put(`/v1/batches/${id}/quotas/${of}`, { limit });

  await succeeds(system.operator.put(`/v1/channels/${channel}`, { name: 'Flash', kind }));
  await succeeds(putGroup(top, { name: 'All', members: [head] }));
  await succeeds(putGroup(group, { name: 'Home', parentId: top, members: [ann, bob] }));
  await succeeds(putGroup(other, { name: 'Toys', parentId: top, members: [cat] }));
  await succeeds(putBatch({ channelId: channel, name: 'Friday' }));
  await succeeds(putLimit(limit));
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
    putBatch,
    putGroup,
    putLimit,
    audit: () => succeeds(system.operator.get(`/v1/batches/${batch}/audit`)),
    lockKey: `Check_Lock_${group}_${batch}`,
    quota: (used, quotaLimit = limit) => ({ groupId: group, batchId: batch, limit: quotaLimit, used }),
    setState: (state) => putBatch({ channelId: channel, name: 'Friday', state }),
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
