import type { CloudFormationCustomResourceEvent } from 'aws-lambda';
import { answerCloudFormation } from '../shared/platform/aws/custom-resource.js';
import { loadSettings } from '../shared/platform/aws/secrets.js';
import { Database } from '../shared/platform/db/database.js';
import { markAsDeployed } from '../shared/platform/db/local-mark.js';
import { migrate } from '../shared/platform/db/migrate.js';
import { readConfig } from '../shared/platform/settings.js';

// Settings are read here and not at load, so that a wrong one fails the deployment by name and does not hang it.
export function handler(event: CloudFormationCustomResourceEvent): Promise<void> {
  return answerCloudFormation(event, async () => {
    const { DATABASE_URL } = readConfig(await loadSettings(process.env));
    const ran = await migrate(DATABASE_URL);
    const db = new Database(DATABASE_URL, 1);
    await markAsDeployed(db).finally(() => db.end());
    return ran.length > 0 ? `Ran ${ran.join(', ')}.` : 'The database is up to date.';
  });
}
