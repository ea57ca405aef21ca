import { createLock, lockKey } from '@checklock/lock';
import middy from '@middy/core';
import type { APIGatewayProxyEvent, SQSHandler, SQSRecord } from 'aws-lambda';
import pg from 'pg';

const locks = createLock({ url: '', token: '' });
const pool = new pg.Pool();

// @ts-expect-error The ids are in pathParameters.
middy<APIGatewayProxyEvent>().use(locks.middleware({ key: (event) => lockKey('Check_Lock', event.groupId) }));

middy<APIGatewayProxyEvent>()
  .use(locks.middleware({ key: ({ pathParameters }) => lockKey(pathParameters?.id), postgres: pool }))
  .use(locks.middleware({ key: 'second' }))
  .handler(async (event, { db }) => {
    // @ts-expect-error The event keeps its type.
    event.groupId;
    // @ts-expect-error The client has pg's.
    db.count();
    return (await db.query<{ id: string }>('SELECT $1 id', [event.httpMethod])).rows[0]?.id;
  });

export const queue: SQSHandler = locks.sqsBatch({ key: (record: SQSRecord) => record.eventSourceARN }, () => {});
