import { loadSettings } from '../../shared/platform/aws/secrets.js';
import { LOCAL_AWS } from '../../tools/local/queue.js';
import { serve } from './http.js';

/** Gives an error's type, 'cut', or nothing to let the call through. */
type Refuse = (target: string) => string | false | undefined;

/** As SSM does by default. */
export function fortyASecond(): Refuse {
  const taken: number[] = [];
  return () => {
    if (taken.filter((at) => Date.now() - at < 1_000).length >= 40) return 'ThrottlingException';
    taken.push(Date.now());
  };
}

/** An SSM in which each value is its parameter's name. `start` fetches two secrets, as a new instance does. */
export async function startSsm(refuse: Refuse) {
  const calls: string[] = [];
  const { url, stop } = await serve((body, response, request) => {
    const { Names } = JSON.parse(body) as { Names: string[] };
    const target = String(request.headers['x-amz-target']).replace('AmazonSSM.', '');
    const refusal = refuse(target);
    calls.push(refusal || target);
    if (refusal === 'cut') return response.destroy();
    const reply = { Parameters: Names.map((Name) => ({ Name, Value: Name })) };
    response.writeHead(refusal ? 400 : 200).end(JSON.stringify(refusal ? { __type: refusal } : reply));
  });
  const env = { ...LOCAL_AWS, AWS_ENDPOINT_URL: url };
  const start = () => loadSettings({ ...env, DATABASE_URL: 'ssm:/database', UPSTASH_REDIS_REST_TOKEN: 'ssm:/token' });
  return { calls, start, stop };
}
