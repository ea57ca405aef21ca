// Where each secret is kept. The functions fetch them when they start.
const { choice } = require('./options.cjs');

const STORES = {
  ssm: { actions: ['ssm:GetParameters'], resource: (name) => `parameter${name}` },
  // Secrets Manager ends a secret's ARN with six random characters.
  secretsmanager: { actions: ['secretsmanager:GetSecretValue'], resource: (name) => `secret:${name}-??????` },
};

async function locate({ resolveVariable }) {
  const folder = `/checklock/${await resolveVariable('sls:stage')}`;
  const names = { DATABASE_URL: `${folder}/database-url`, UPSTASH_REDIS_REST_TOKEN: `${folder}/upstash-token` };
  if (choice('USE_SOLR', ['false', 'true']) === 'true') names.SOLR_URL = `${folder}/solr-url`;
  return { store: choice('SECRETS_STORE', Object.keys(STORES)), names };
}

for (const setting of ['DATABASE_URL', 'UPSTASH_REDIS_REST_TOKEN', 'SOLR_URL']) {
  exports[setting] = async (serverless) => {
    const { store, names } = await locate(serverless);
    return names[setting] ? `${store}:${names[setting]}` : '';
  };
}

/** The IAM statement that reads these secrets and no others. */
exports.readStatement = async (serverless) => {
  const { store, names } = await locate(serverless);
  const { actions, resource } = STORES[store];
  const parts = (name) => [
    'arn',
    { Ref: 'AWS::Partition' },
    store,
    { Ref: 'AWS::Region' },
    { Ref: 'AWS::AccountId' },
    resource(name),
  ];
  return {
    Effect: 'Allow',
    Action: actions,
    Resource: Object.values(names).map((name) => ({ 'Fn::Join': [':', parts(name)] })),
  };
};
