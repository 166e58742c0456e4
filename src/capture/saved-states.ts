import { join } from 'node:path';
import * as z from 'zod';
import { isDistinctive, namedSecret, type Secret } from '../base/secrets.js';
import type { Step } from '../spec/scenario/scenario.js';
import { readText } from '../system/text-files.js';

const savedValues = z.array(z.object({ name: z.string(), value: z.string() })).catch([]);
const savedState = z.object({
  cookies: savedValues,
  origins: z.array(z.object({ localStorage: savedValues })).catch([]),
});

function valuesIn(file: string): string[] {
  try {
    const { cookies, origins } = savedState.parse(JSON.parse(readText(file, Infinity)));
    return [...cookies, ...origins.flatMap(({ localStorage }) => localStorage)].map(({ value }) => value);
  } catch {
    // The state was not saved, or is in a format of the tool's own.
    return [];
  }
}

/** The cookies and storage in every state that the steps saved or loaded. */
export function savedSecrets(steps: Step[], workDir: string): Secret[] {
  const files = steps
    .filter(({ verb }) => verb === 'saveState' || verb === 'loadState')
    .map(({ args }) => join(workDir, String(args.file)));
  const values = [...new Set(files.flatMap(valuesIn))].filter((value) => isDistinctive({ value }));
  return values.map((value, index) => namedSecret(`SAVED_${index + 1}`, value));
}
