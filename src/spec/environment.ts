/**
 * spec: the files that users write, read and checked before anything starts. It assumes that a person saved them, so a
 * mistake gets its line and a suggestion. A driver's templates are filled in here, and capture sees only values.
 */
import * as z from 'zod';
import { UserError } from '../base/errors.js';
import { mapStrings, type Path } from '../base/json.js';
import { namedSecret } from '../base/secrets/mask.js';
import { quotedAfter, UNSAFE_PLACE } from '../base/shell-line.js';
import type { Context } from '../system/context.js';
import type { YamlFile } from './yaml/load.js';

const CALL_FIELDS = ['verbs', 'guides', 'idle'];

export type Environment = Pick<Context, 'env' | 'secrets'>;

export const formatField = z.literal(1).optional().describe('The version of this file format.');
export const notSecretField = z
  .array(z.string())
  .optional()
  .describe('Environment variables used as ${NAME} whose values may appear in recordings, such as PORT.');

export class UnsetVariableError extends UserError {
  constructor(
    readonly variable: string,
    message: string,
  ) {
    super(message);
  }
}

/** Replaces each `${NAME}` by its value. `$${NAME}` becomes the text `${NAME}`. */
export function fillVariables(text: string, valueOf: (name: string, at: number) => string | undefined): string {
  return text.replace(/\$(\$?)\{([A-Za-z_]\w*)\}/g, (whole, escaped: string, name: string, at: number) =>
    escaped ? whole.slice(1) : (valueOf(name, at) ?? whole),
  );
}

/** A scenario's `run`, or the `shell` of a driver's call. */
export function isShellLine(path: Path): boolean {
  const isDrivers = path.at(-1) === 'shell' && path.some((key) => CALL_FIELDS.includes(String(key)));
  return /^steps,\d+,run(,command)?$/.test(path.join()) || (isDrivers && !path.includes('args'));
}

/** A file's data with its variables filled in. Their values are secrets, and so is any that the data shows to be one. */
export function fromEnvironment<T extends { notSecret?: string[] }>(
  { data, source }: YamlFile<T>,
  { env, secrets }: Environment,
): T {
  const filled = mapStrings(data, (text, path) =>
    fillVariables(text, (name, at) => {
      const value = env[name];
      if (value && data.notSecret?.includes(name)) secrets.allow(value);
      else if (value) secrets.declare(namedSecret(name, value));
      else if (value === '' && !data.notSecret?.includes(name)) secrets.empty.add(name);
      if (value !== undefined && !isShellLine(path)) return value;
      if (value !== undefined) {
        // The variables before this one are values too, and no syntax of the shell.
        const quoted = quotedAfter(
          fillVariables(text.slice(0, at), () => 'value'),
          value,
        );
        if (quoted === undefined) throw source.errorAt(path, `\${${name}} ${UNSAFE_PLACE}`);
        return quoted;
      }
      const message = `the environment variable ${name} is not set. For the text itself, write $\${${name}}.`;
      throw new UnsetVariableError(name, source.describe(path, message));
    }),
  );
  secrets.findIn(filled);
  return filled;
}
