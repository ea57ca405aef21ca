import { readdirSync, readFileSync } from 'node:fs';
import { parseEnv } from 'node:util';
import { CompositeEngine, TemplateContent } from '@aws/cloudformation-validate';
import { describe, expect, test } from 'vitest';
import { CAUSES, OUTCOMES } from '../../shared/contract/command.js';
import { readConfig, readSettings } from '../../shared/platform/settings.js';
import { functionNames } from '../../tools/build/functions.js';
import { usePackaged } from './packaged.js';

const engine = new CompositeEngine();
const faultsIn = (text) =>
  engine
    .validateTemplate(new TemplateContent(text))
    .diagnostics.filter(({ severity }) => /fatal|error/i.test(severity))
    .map(({ ruleId, message }) => `${ruleId} ${message}`);

const SSM = ['ssm:GetParameters'];
const SERVING = ['approve-single', 'approve-batch', 'approve-queue', 'api', 'sweep'];

const runbookEntries = () =>
  [...readFileSync('docs/operating.md', 'utf8').matchAll(/^### (\w+)$/gm)].map(([, name]) => `checklock-prod-${name}`);

describe('with no setting given', () => {
  const { templateText, resources, lambda, files, propertiesOf, statements } = usePackaged();

  test("AWS's validator finds no error, though it would find one", () => {
    expect(faultsIn(templateText())).toEqual([]);
    expect(faultsIn(templateText().replace('"VisibilityTimeout"', '"Visibility"'))).not.toEqual([]);
  });

  test.each(functionNames().filter((name) => name !== 'publish'))(
    '%s runs on Node 24 and arm64, from a zip of its own, and its logs expire',
    (name) => {
      expect(lambda(name).Properties).toMatchObject({ Runtime: 'nodejs24.x', Architectures: ['arm64'] });
      expect(lambda(name).Properties).not.toHaveProperty('VpcConfig');
      expect(Object.keys(files(name)).filter((file) => !file.startsWith(`dist/functions/${name}/`))).toEqual([]);
      expect(propertiesOf('AWS::Logs::LogGroup')).toContainEqual({
        LogGroupName: `/aws/lambda/checklock-prod-${name}`,
        RetentionInDays: 30,
      });
    },
  );

  test.each([
    ['approve-single', [...SSM, 'sqs:SendMessage']],
    ['approve-batch', [...SSM, 'sqs:SendMessage']],
    ['approve-queue', [...SSM, 'sqs:ReceiveMessage', 'sqs:DeleteMessage', 'sqs:GetQueueAttributes', 'sqs:SendMessage']],
    ['api', [...SSM, 'sqs:SendMessage']],
    ['sweep', [...SSM, 'sqs:SendMessage']],
    ['migrate', SSM],
    ['console', []],
  ])('%s may write its own log, and beyond that only %j, on named resources', (name, actions) => {
    const [logs, ...rest] = statements(name);
    expect(resources()[logs.Resource['Fn::GetAtt'][0]].Properties.LogGroupName).toBe(
      `/aws/lambda/checklock-prod-${name}`,
    );
    expect(rest.flatMap(({ Action }) => Action)).toEqual(actions);
    expect(JSON.stringify(rest)).not.toContain('*');
  });

  test('nothing of publishing exists', () => {
    expect(lambda('publish')).toBeUndefined();
    expect(templateText()).not.toMatch(/Publish|EventsTopic|-publish/);
    expect(lambda('api').Properties.Environment.Variables).toMatchObject({ PUBLISHER_QUEUE_URL: '' });
  });

  test('only failed messages come back, never while still being worked on, and end as dead letters', () => {
    expect(propertiesOf('AWS::Lambda::EventSourceMapping')).toMatchObject([
      { FunctionResponseTypes: ['ReportBatchItemFailures'] },
    ]);
    expect(lambda('api').Properties.Environment.Variables.SQS_QUEUE_URL).toEqual({ Ref: 'ApprovalQueue' });
    expect(resources().ApprovalQueue.Properties).toMatchObject({
      VisibilityTimeout: 6 * lambda('approve-queue').Properties.Timeout,
      RedrivePolicy: { deadLetterTargetArn: { 'Fn::GetAtt': ['DeadLetterQueue', 'Arn'] }, maxReceiveCount: 5 },
    });
  });

  test("a whole wait and a lease fit in half of an HTTP function's time, and that in API Gateway's", () => {
    const { LOCK_WAIT_MS, LOCK_LEASE_MS } = readSettings({}, ['LOCK_WAIT_MS', 'LOCK_LEASE_MS']);
    for (const name of ['approve-single', 'approve-batch', 'api']) {
      expect(lambda(name).Properties.Timeout).toSatisfy(
        (seconds) => seconds < 30 && seconds * 500 > LOCK_WAIT_MS + LOCK_LEASE_MS,
      );
    }
  });

  test('throttling and concurrency caps bound the connections to what the manual says', () => {
    const [{ ScalingConfig }] = propertiesOf('AWS::Lambda::EventSourceMapping');
    const caps = SERVING.map((name) =>
      name === 'approve-queue'
        ? ScalingConfig.MaximumConcurrency
        : lambda(name).Properties.ReservedConcurrentExecutions,
    );
    const connections =
      caps.reduce((sum, cap) => sum + cap) * readSettings({}, ['DATABASE_POOL_SIZE']).DATABASE_POOL_SIZE;

    expect(readFileSync('docs/deploying.md', 'utf8')).toContain(`at most ${connections} connections`);
    expect(resources().HttpApiStage.Properties.DefaultRouteSettings).toMatchObject({ ThrottlingRateLimit: 1_000 });
    expect(resources().HttpApi.Properties).not.toHaveProperty('CorsConfiguration');
  });

  test('every function that uses the database is updated after the migrations', () => {
    expect(SERVING.filter((name) => !lambda(name).DependsOn.includes('Migrations'))).toEqual([]);
    expect(resources().Migrations.Properties.ServiceToken).toEqual({ 'Fn::GetAtt': ['MigrateLambdaFunction', 'Arn'] });
    expect(propertiesOf('AWS::Events::Rule')).toMatchObject([
      { ScheduleExpression: 'rate(1 minute)', State: 'ENABLED' },
    ]);
  });

  test('Lambda neither repeats a failed migration nor stops a long job, and a silent sweep is an alarm', () => {
    expect(resources().Migrations.DependsOn).toEqual(['MigrateLambdaEvConf']);
    expect(resources().MigrateLambdaEvConf.Properties.MaximumRetryAttempts).toBe(0);
    expect(lambda('approve-queue').Properties.RecursiveLoop).toBe('Allow');
    expect(resources().SweepStoppedAlarm.Properties).toMatchObject({
      ComparisonOperator: 'LessThanOrEqualToThreshold',
      Threshold: 0,
      TreatMissingData: 'breaching',
    });
  });

  test("an alarm counts API Gateway's 429s in a log that expires, and holds nothing that a caller wrote", () => {
    const { DestinationArn, Format } = resources().HttpApiStage.Properties.AccessLogSettings;
    const [logGroup] = DestinationArn['Fn::GetAtt'];
    expect(resources()[logGroup].Properties).toEqual({
      LogGroupName: '/aws/vendedlogs/checklock-prod-gateway',
      RetentionInDays: 30,
    });
    const line = JSON.parse(Format);
    expect(line).toEqual({
      service: 'checklock-prod',
      requestId: '$context.requestId',
      route: '$context.routeKey',
      status: '$context.status',
    });

    const [{ LogGroupName, FilterPattern, MetricTransformations }] = propertiesOf('AWS::Logs::MetricFilter');
    expect([LogGroupName, FilterPattern]).toEqual([{ Ref: logGroup }, '{ $.status = "429" }']);
    const [{ MetricNamespace, MetricName, Dimensions }] = MetricTransformations;
    expect(resources().GatewayThrottlesAlarm.Properties.Metrics[0].MetricStat.Metric).toEqual({
      Namespace: MetricNamespace,
      MetricName,
      Dimensions: Dimensions.map(({ Key, Value }) => ({ Name: Key, Value: line[Value.slice('$.'.length)] })),
    });
  });

  test('each alarm has a runbook entry, and alarms and dashboard watch only metrics that the code writes', () => {
    const alarms = propertiesOf('AWS::CloudWatch::Alarm');
    const entries = runbookEntries().filter((name) => !name.endsWith('PublishLag'));
    expect(alarms.map(({ AlarmName }) => AlarmName)).toEqual(entries);
    expect(entries.join()).toMatch(/CounterMismatch.*DeadLetters.*FunctionErrors.*WithoutLock/);

    const source = readdirSync('shared', { recursive: true })
      .filter((file) => file.endsWith('.ts'))
      .map((file) => readFileSync(`shared/${file}`, 'utf8'))
      .join();
    const written = [
      ...[...source.matchAll(/measure\('(\w+)'/g)].map(([, name]) => name),
      ...propertiesOf('AWS::Logs::MetricFilter').map(({ MetricTransformations: [metric] }) => metric.MetricName),
      ...OUTCOMES.map((outcome) => `Outcome.${outcome}`),
      ...Object.keys(CAUSES).map((cause) => `Undecided.${cause}`),
    ];
    const watched = [
      ...alarms
        .flatMap(({ Metrics }) => Metrics.flatMap(({ MetricStat }) => MetricStat?.Metric ?? []))
        .map((metric) => [metric.Namespace, metric.MetricName, 'service', metric.Dimensions[0].Value]),
      ...JSON.parse(resources().Dashboard.Properties.DashboardBody).widgets.flatMap(
        ({ properties }) => properties.metrics,
      ),
    ].filter(([namespace]) => namespace === 'checklock');
    const service = lambda('api').Properties.Environment.Variables.SERVICE_NAME;
    expect(watched.length).toBeGreaterThan(20);
    expect(watched.filter(([, name, , value]) => !written.includes(name) || value !== service)).toEqual([]);
  });
});

describe('with every option, and secrets left lying in the settings', () => {
  const { templateText, read, resources, lambda, propertiesOf, statements } = usePackaged({
    PUBLISH_EVENTS: 'true',
    SECRETS_STORE: 'secretsmanager',
    USE_SOLR: 'true',
    USE_RDS_CERTIFICATES: 'true',
    CONCURRENCY_CAPS: 'off',
    APPROVE_QUEUE_CONCURRENCY: '2',
    SWEEP_MINUTES: '15',
    ALARM_EMAIL: 'oncall@example.com',
    JWT_AUDIENCE: 'shop',
    CORS_ORIGINS: 'https://a.example.com, https://b.example.com',
    VPC_SUBNET_IDS: 'subnet-0a1b2c3d',
    VPC_SECURITY_GROUP_IDS: 'sg-0a1b2c3d',
    DATABASE_URL: 'postgres://a:hunter2@db/x',
    UPSTASH_REDIS_REST_TOKEN: 'hunter2',
    SOLR_URL: 'https://a:hunter2@solr/x',
  });

  test("the manual's commands for pausing traffic name what is there, and put the same throttle back", () => {
    const manual = readFileSync('docs/deploying.md', 'utf8');
    const named = new Set([...manual.matchAll(/(?:id_of|^trigger) (\w+)/gm)].map(([, id]) => id));
    const ways = ['AWS::ApiGatewayV2::Api', 'AWS::Events::Rule', 'AWS::Lambda::EventSourceMapping'];
    expect(named).toEqual(new Set(Object.keys(resources()).filter((id) => ways.includes(resources()[id].Type))));
    const { StageName, DefaultRouteSettings: limits } = resources().HttpApiStage.Properties;
    expect(manual).toContain(`--stage-name '${StageName}'`);
    expect(manual).toContain(`throttle ${limits.ThrottlingRateLimit} ${limits.ThrottlingBurstLimit}\n`);
  });

  test('the template is valid and has them all', () => {
    expect(faultsIn(templateText())).toEqual([]);
    expect(resources().HttpApi.Properties.CorsConfiguration).toMatchObject({
      AllowOrigins: ['https://a.example.com', 'https://b.example.com'],
      AllowHeaders: expect.arrayContaining(['Idempotency-Key', 'If-Match', 'If-None-Match']),
      ExposeHeaders: expect.arrayContaining(['ETag']),
    });
    expect(lambda('migrate').Properties.VpcConfig).toMatchObject({ SubnetIds: ['subnet-0a1b2c3d'] });
    expect(statements('migrate').flatMap(({ Action }) => Action)).toEqual(
      expect.arrayContaining(['ec2:CreateNetworkInterface', 'secretsmanager:GetSecretValue']),
    );
    expect(resources().AlarmTopic.Properties.Subscription).toMatchObject([{ Endpoint: 'oncall@example.com' }]);
  });

  test('nothing is reserved, the sweep and its alarms are slower, and RDS is trusted', () => {
    expect(templateText()).not.toContain('ReservedConcurrentExecutions');
    expect(resources().ApproveDashqueueEventSourceMappingSQSApprovalQueue.Properties.ScalingConfig).toEqual({
      MaximumConcurrency: 2,
    });
    expect(propertiesOf('AWS::Events::Rule')).toMatchObject([{ ScheduleExpression: 'rate(15 minutes)' }]);
    const period = (alarm) => resources()[`${alarm}Alarm`].Properties.Metrics[0].MetricStat.Period;
    expect(['StalledJobs', 'FailedRequests'].map(period)).toEqual([900, 60]);
    expect(lambda('migrate').Properties.Environment.Variables.NODE_EXTRA_CA_CERTS).toBe('/var/runtime/ca-cert.pem');
  });

  test('only the publisher may publish or take wake-ups, and only writers and the sweep may wake it', () => {
    const allowed = (action, resource) =>
      functionNames().filter((name) =>
        statements(name).some(
          ({ Action, Resource }) => Action.includes(action) && JSON.stringify(Resource).includes(resource),
        ),
      );
    expect(allowed('sns:Publish', '')).toEqual(['publish']);
    expect(allowed('sns:Publish', 'EventsTopic')).toEqual(['publish']);
    expect(allowed('sqs:ReceiveMessage', 'PublisherQueue')).toEqual(['publish']);
    expect(allowed('sqs:SendMessage', 'PublisherQueue')).toEqual([...SERVING, 'publish'].sort());
    expect(JSON.stringify(statements('publish'))).not.toContain('ApprovalQueue');
  });

  test('the publisher has its queue, its topic, an alarm with a runbook entry, and an output', () => {
    expect(lambda('publish').DependsOn).toContain('Migrations');
    expect(lambda('publish').Properties.Environment.Variables).toMatchObject({
      PUBLISHER_QUEUE_URL: { Ref: 'PublisherQueue' },
      EVENTS_TOPIC_ARN: { Ref: 'EventsTopic' },
    });
    expect(resources().PublishEventSourceMappingSQSPublisherQueue.Properties.ScalingConfig).toEqual({
      MaximumConcurrency: 2,
    });
    expect(propertiesOf('AWS::CloudWatch::Alarm').map(({ AlarmName }) => AlarmName)).toEqual(runbookEntries());
    expect(resources().PublishLagAlarm.Properties.Metrics[0].MetricStat.Metric.MetricName).toBe('PublishLagMs');
    expect(lambda('publish').Properties.RecursiveLoop).toBe('Allow');
    expect(JSON.stringify(resources().FunctionErrorsAlarm)).toContain('checklock-prod-publish');
    expect(JSON.parse(templateText()).Outputs.EventsTopicArn.Value).toEqual({ Ref: 'EventsTopic' });
  });

  test('nothing that is uploaded holds a secret, only where to find it', () => {
    expect(templateText() + read('serverless-state.json')).not.toContain('hunter2');
    expect(lambda('api').Properties.Environment.Variables).toMatchObject({
      JWT_AUDIENCE: 'shop',
      DATABASE_URL: 'secretsmanager:/checklock/prod/database-url',
      SOLR_URL: 'secretsmanager:/checklock/prod/solr-url',
    });
  });
});

describe('with the file of settings that the guide copies', () => {
  const [, file] = /^cp (\S+) \.env\.prod$/m.exec(readFileSync('docs/deploying.md', 'utf8'));
  const { templateText, lambda } = usePackaged(parseEnv(readFileSync(file, 'utf8')));

  test('the template is valid, and no required setting is missing', () => {
    expect(faultsIn(templateText())).toEqual([]);
    const { Variables } = lambda('api').Properties.Environment;
    const resolved = { DATABASE_URL: 'postgres://db/x', SQS_QUEUE_URL: 'https://sqs.example.com/q' };
    expect(readConfig({ ...Variables, ...resolved }).JWT_ROLES_CLAIM).toBe('groups');
  });
});
