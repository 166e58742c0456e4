/** Writes schemas/*.json from the schemas that the loaders use. With --check, names the files that are out of date. */
import { existsSync, readFileSync } from 'node:fs';
import { z } from 'zod';
import { configSchema } from '../src/spec/config.js';
import { driverSchema } from '../src/spec/driver/schema.js';
import { scenarioSchema } from '../src/spec/scenario/schema.js';
import { writeAtomically } from '../src/system/files.js';
import { shippedPath } from '../src/system/paths.js';

const FORMATS = { scenario: scenarioSchema, driver: driverSchema, config: configSchema };

/** Where text is expected, the loader takes a bare 2024 or true as it was typed. */
function acceptBareText({ jsonSchema }: { jsonSchema: z.core.JSONSchema.BaseSchema }): void {
  const { type, pattern } = jsonSchema;
  if (type !== 'string' || jsonSchema.enum || 'const' in jsonSchema || (pattern && !new RegExp(pattern).test('1')))
    return;
  Object.assign(jsonSchema, { type: ['string', 'number', 'boolean'] });
}

const files = Object.entries(FORMATS).map(([name, schema]) => {
  // Draft 7 is the one that every editor reads.
  const written = z.toJSONSchema(schema, { target: 'draft-7', io: 'input', override: acceptBareText });
  const text = `${JSON.stringify({ title: `toolmeter ${name} file`, ...written }, null, 2)}\n`;
  return [shippedPath('schemas', `${name}.json`), text] as const;
});

if (process.argv.includes('--check')) {
  const stale = files.filter(([path, text]) => !existsSync(path) || readFileSync(path, 'utf8') !== text);
  for (const [path] of stale) console.error(`${path} is out of date. Run: npm run schemas`);
  process.exitCode = stale.length > 0 ? 1 : 0;
} else {
  writeAtomically(Object.fromEntries(files));
}
