// The optional parts of serverless.yml. The files here are plain JavaScript, since serverless loads them itself.

const list = (setting) => process.env[setting]?.match(/[^\s,]+/g) ?? [];

/** The first choice is the default. */
exports.choice = (setting, choices) => {
  const value = process.env[setting] || choices[0];
  if (choices.includes(value)) return value;
  throw new Error(`${setting} must be one of ${choices.join(', ')}.`);
};

exports.publishing = () => exports.choice('PUBLISH_EVENTS', ['false', 'true']) === 'true';

exports.cors = () => {
  const allowedOrigins = list('CORS_ORIGINS');
  if (allowedOrigins.length === 0) return null;
  return {
    allowedOrigins,
    allowedMethods: ['GET', 'PUT', 'POST', 'DELETE'],
    allowedHeaders: ['Authorization', 'Content-Type', 'Accept-Language', 'Idempotency-Key'],
    exposedResponseHeaders: ['Location', 'Retry-After'],
    maxAge: 3600,
  };
};

exports.vpc = () => {
  const [subnetIds, securityGroupIds] = [list('VPC_SUBNET_IDS'), list('VPC_SECURITY_GROUP_IDS')];
  if (subnetIds.length === 0 && securityGroupIds.length === 0) return null;
  if (subnetIds.length > 0 && securityGroupIds.length > 0) return { subnetIds, securityGroupIds };
  throw new Error('Set both VPC_SUBNET_IDS and VPC_SECURITY_GROUP_IDS, or neither.');
};
