import type { CloudFormationCustomResourceEvent } from 'aws-lambda';
import { answerCloudFormation } from '../shared/platform/aws/custom-resource.js';
import { loadSettings } from '../shared/platform/aws/secrets.js';
import { migrate } from '../shared/platform/db/migrate.js';
import { readConfig } from '../shared/platform/settings.js';

// Settings are read here and not at load, so that a wrong one fails the deployment by name and does not hang it.
export function handler(event: CloudFormationCustomResourceEvent): Promise<void> {
  return answerCloudFormation(event, async () => {
    const ran = await migrate(readConfig(await loadSettings(process.env)).DATABASE_URL);
    return ran.length > 0 ? `Ran ${ran.join(', ')}.` : 'The database is up to date.';
  });
}
