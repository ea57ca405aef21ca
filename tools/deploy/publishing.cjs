// What PUBLISH_EVENTS=true adds, apart from roles and monitoring. Without it, none of this exists.
const { publishing } = require('./options.cjs');

const TIMEOUT_S = 60;

const ifOn = (value, otherwise) => () => (publishing() ? value : otherwise);

exports.queueUrl = ifOn({ Ref: 'PublisherQueue' }, '');
exports.topicArn = ifOn({ Ref: 'EventsTopic' }, '');

exports.lambda = ifOn(
  {
    handler: 'dist/functions/publish/index.handler',
    package: { patterns: ['dist/functions/publish/**'] },
    role: 'PublishRole',
    dependsOn: ['Migrations'],
    timeout: TIMEOUT_S,
    // With a backlog it wakes itself through the queue, which Lambda would take for a loop.
    recursiveLoop: 'Allow',
    // One publishes while the other clears the wake-ups. Lambda takes no lower cap.
    events: [{ sqs: { arn: { 'Fn::GetAtt': ['PublisherQueue', 'Arn'] }, batchSize: 10, maximumConcurrency: 2 } }],
  },
  null,
);

exports.resources = ifOn(
  {
    Resources: {
      EventsTopic: { Type: 'AWS::SNS::Topic' },
      PublisherQueue: {
        Type: 'AWS::SQS::Queue',
        // A wake-up holds nothing, and the sweep sends another, so it expires and needs no dead-letter queue.
        Properties: { SqsManagedSseEnabled: true, VisibilityTimeout: 6 * TIMEOUT_S, MessageRetentionPeriod: 600 },
      },
    },
    Outputs: {
      EventsTopicArn: { Value: { Ref: 'EventsTopic' } },
      PublisherQueueUrl: { Value: { Ref: 'PublisherQueue' } },
    },
  },
  {},
);
