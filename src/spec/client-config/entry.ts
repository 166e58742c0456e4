/** One server's entry, in any client's format. */
import * as z from 'zod';
import { UserError } from '../../base/errors.js';
import { isObject } from '../../base/json.js';
import { nonEmpty } from '../../base/schema-fields.js';
import { problemsOf } from '../yaml/problems.js';

const text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const names = z.array(z.string());

const entrySchema = z
  .object({
    type: z.string(),
    command: nonEmpty,
    args: z.array(text),
    // In VS Code, null takes a variable out of the environment.
    env: z.record(z.string(), text.nullable()),
    envFile: nonEmpty,
    cwd: nonEmpty,
    url: nonEmpty,
    headers: z.record(z.string(), text),
    sandboxEnabled: z.boolean(),
    disabled: z.boolean(),
    alwaysLoad: z.boolean(),
    // The rest are Codex's.
    enabled: z.boolean(),
    env_vars: z.array(z.union([z.string(), z.object({ name: z.string() }).transform(({ name }) => name)])),
    http_headers: z.record(z.string(), text),
    env_http_headers: z.record(z.string(), z.string()),
    bearer_token_env_var: nonEmpty,
    enabled_tools: names,
    disabled_tools: names,
    startup_timeout_sec: z.number().positive().max(1e6),
  })
  .partial();
export type ServerEntry = z.infer<typeof entrySchema>;

/** Clients' keys that do not affect a server's definitions. */
const IGNORED_KEYS = ['description', 'dev', 'gallery', 'version', 'timeout', 'required', 'tool_timeout_sec'];

export function readEntry(written: unknown): { entry: ServerEntry; unread: string[] } {
  if (!isObject(written)) throw new UserError('its entry must be a mapping, with a "command" or a "url".');
  const { data: entry, error } = entrySchema.safeParse(written);
  if (error) throw new UserError(problemsOf(error.issues, written)[0]?.message);
  const known = [...Object.keys(entrySchema.shape), ...IGNORED_KEYS];
  return { entry, unread: Object.keys(written).filter((key) => !known.includes(key)) };
}
