import type { CloudFormationCustomResourceEvent } from 'aws-lambda';
import { describeError } from '../telemetry.js';

const REPLY_TIMEOUT_MS = 10_000;
/** CloudFormation limits the whole reply to 4,096 bytes. */
const MAX_REASON_CHARS = 800;

/** Runs a step of a deployment, and tells CloudFormation how it went. Removing the stack runs nothing. */
export async function answerCloudFormation(
  event: CloudFormationCustomResourceEvent,
  step: () => Promise<string>,
): Promise<void> {
  const { RequestType, ResponseURL, StackId, RequestId, LogicalResourceId } = event;
  const [Status, reason] = await (RequestType === 'Delete' ? Promise.resolve('The data stays.') : step()).then(
    (done) => ['SUCCESS', done],
    (error) => [isRollback(event) ? 'SUCCESS' : 'FAILED', describeError(error)],
  );
  const reply = { Status, Reason: reason?.slice(0, MAX_REASON_CHARS), StackId, RequestId, LogicalResourceId };
  const response = await fetch(ResponseURL, {
    method: 'PUT',
    // As bytes, so that fetch adds no content type: the URL is signed for none.
    body: Buffer.from(JSON.stringify({ ...reply, PhysicalResourceId: LogicalResourceId })),
    signal: AbortSignal.timeout(REPLY_TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`CloudFormation did not take the answer: ${response.status}`);
}

/** `Deployment` is the time of packaging. A rollback that fails leaves a stack that refuses further deployments. */
function isRollback(event: CloudFormationCustomResourceEvent): boolean {
  return (
    event.RequestType === 'Update' &&
    Number(event.ResourceProperties.Deployment) < Number(event.OldResourceProperties.Deployment)
  );
}
