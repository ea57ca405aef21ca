import pg from 'pg';
import { expect, test } from 'vitest';
import { Database } from '../../shared/platform/db/database.js';

// Nothing connects: these are the settings that the pool would give a connection.
test.each([
  ['postgres://u:p@db.example.com/x', true],
  ['postgres://u:p@127.0.0.1.example.com/x', true],
  ['postgres://u:p@localhost/x?host=db.example.com', true],
  ['postgres://u:p@db.example.com/x?sslmode=verify-full', {}],
  ['postgres://u:p@db.example.com/x?sslmode=disable', false],
  ['postgres://u:p@127.0.0.1:5432/x', false],
  ['postgres://u:p@localhost/x', false],
  ['postgres://u:p@[::1]/x', false],
  ['postgres:///x?host=/var/run/postgresql', false],
])('TLS for %s is %j', (url, ssl) => {
  expect(new pg.Client(new Database(url, 1).pool.options).ssl).toEqual(ssl);
});
