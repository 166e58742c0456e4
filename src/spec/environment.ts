import { z } from 'zod';
import { mapStrings } from '../base/json.js';
import type { YamlFile } from './yaml/load.js';

/** Values that must never be stored, by the name that stands in for each. */
export type Secrets = Record<string, string>;

export const formatField = z.literal(1).optional().describe('The version of this file format.');
export const notSecretField = z
  .array(z.string())
  .optional()
  .describe('Environment variables used as ${NAME} whose values may appear in recordings, such as PORT.');

/** Replaces each `${NAME}` by its value. `$${NAME}` stays as the text `${NAME}`. */
export function fromEnvironment<T extends { notSecret?: string[] }>(
  { data, source }: YamlFile<T>,
  env: NodeJS.ProcessEnv,
): { data: T; secrets: Secrets } {
  const secrets: Secrets = {};
  const expanded = mapStrings(data, (text, path) =>
    text.replace(/\$(\$?)\{([A-Za-z_]\w*)\}/g, (whole, escaped: string, name: string) => {
      if (escaped) return whole.slice(1);
      const value = env[name];
      if (value === undefined) {
        throw source.errorAt(
          path,
          `the environment variable ${name} is not set. For the text itself, write $${whole}.`,
        );
      }
      if (value && !data.notSecret?.includes(name)) secrets[name] = value;
      return value;
    }),
  );
  return { data: expanded, secrets };
}
