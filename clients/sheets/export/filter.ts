import type { Input } from '../../api/index.js';

/** Any filter of `GET /v1/applications`. */
export type Filter = Omit<NonNullable<Input<'findApplications'>['query']>, 'limit' | 'cursor'>;
