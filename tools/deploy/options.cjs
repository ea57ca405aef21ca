// The optional parts of serverless.yml. The files here are plain JavaScript, since serverless loads them itself.

const list = (setting) => process.env[setting]?.match(/[^\s,]+/g) ?? [];

/** The first choice is the default. */
exports.choice = (setting, choices) => {
  const value = process.env[setting] || choices[0];
  if (choices.includes(value)) return value;
  throw new Error(`${setting} must be one of ${choices.join(', ')}.`);
};

function number(setting, fallback, min, max) {
  const value = process.env[setting] || String(fallback);
  if (/^\d+$/.test(value) && value >= min && value <= max) return Number(value);
  throw new Error(`${setting} must be from ${min} to ${max}.`);
}

/** The concurrency that each function reserves, which is also the most that it gets. */
exports.caps = () =>
  exports.choice('CONCURRENCY_CAPS', ['on', 'off']) === 'off'
    ? {}
    : {
        'approve-single': number('APPROVE_SINGLE_CONCURRENCY', 100, 1, 10_000),
        'approve-batch': number('APPROVE_BATCH_CONCURRENCY', 20, 1, 10_000),
        api: number('API_CONCURRENCY', 25, 1, 10_000),
        sweep: 1,
      };

/** The range is Lambda's. */
exports.queueCap = () => number('APPROVE_QUEUE_CONCURRENCY', 4, 2, 1_000);

exports.sweepMinutes = () => number('SWEEP_MINUTES', 1, 1, 60);
exports.sweepRate = () => `rate(${exports.sweepMinutes()} minute${exports.sweepMinutes() > 1 ? 's' : ''})`;

exports.certificates = () =>
  exports.choice('USE_RDS_CERTIFICATES', ['false', 'true']) === 'true' ? '/var/runtime/ca-cert.pem' : '';

exports.publishing = () => exports.choice('PUBLISH_EVENTS', ['false', 'true']) === 'true';

exports.cors = () => {
  const allowedOrigins = list('CORS_ORIGINS');
  if (allowedOrigins.length === 0) return null;
  return {
    allowedOrigins,
    allowedMethods: ['GET', 'PUT', 'POST', 'DELETE'],
    allowedHeaders: [
      'Authorization',
      'Content-Type',
      'Accept-Language',
      'Idempotency-Key',
      'If-Match',
      'If-None-Match',
    ],
    exposedResponseHeaders: ['ETag', 'Location', 'Retry-After'],
    maxAge: 3600,
  };
};

exports.vpc = () => {
  const [subnetIds, securityGroupIds] = [list('VPC_SUBNET_IDS'), list('VPC_SECURITY_GROUP_IDS')];
  if (subnetIds.length === 0 && securityGroupIds.length === 0) return null;
  if (subnetIds.length > 0 && securityGroupIds.length > 0) return { subnetIds, securityGroupIds };
  throw new Error('Set both VPC_SUBNET_IDS and VPC_SECURITY_GROUP_IDS, or neither.');
};
