/** How `calibrate` starts a published host. All of it is data, from `catalog/launch.yaml`. */
import * as z from 'zod';
import { UserError } from '../../base/errors.js';
import { didYouMean } from '../../base/nearest.js';
import { codeMode, ownTool, raisedBy, readTool, searchTool } from './host.js';
import { readShipped } from './read.js';

const texts = z.record(z.string(), z.string());
const data = z.record(z.string(), z.unknown());

/** `config` is merged over the parts, and stands as JSON where a value is just `{config}`. */
const livePart = z.strictObject({
  args: z.array(z.string()).default([]),
  env: texts.default({}),
  config: data.default({}),
});

/** How `live --host` starts the user's own copy. */
const liveSchema = livePart.extend({
  command: z.string(),
  skillFolder: z.string(),
  withServer: livePart,
  withBaseUrl: livePart,
  /** A variable with the user's usual address, which the host would not follow by itself. */
  baseUrlVariable: z.string().optional(),
  /** The host keeps to the limits by itself; or toolmeter follows its usage; or toolmeter can only count its calls. */
  limits: z.enum(['own', 'usage', 'calls']),
  /** What the host says when it has reached each of its own limits. */
  endings: z.strictObject({ turns: z.string(), usd: z.string() }).partial().default({}),
  /** The user's files and variables that it still reads. `folders` are variables in those paths, with their defaults. */
  leaks: z.array(z.string()).default([]),
  folders: texts.default({}),
  leakingVariables: z.string(),
  /** Text in its reply to a command that it did not allow. */
  denial: z.string().optional(),
});
export type LiveLaunch = z.infer<typeof liveSchema>;

const launchSchema = z.strictObject({
  package: z.string(),
  version: z.string(),
  beside: texts.default({}),
  program: z.string(),
  path: z.array(z.string()).default([]),
  machineSettings: z.array(z.string()).default([]),
  providers: z.record(z.string(), texts),
  env: texts,
  args: z.array(z.string()),
  files: z.record(z.string(), data),
  server: data.optional(),
  skillFolder: z.string(),
  tools: z.strictObject({
    shell: ownTool,
    read: readTool,
    skill: ownTool.optional(),
    search: searchTool.optional(),
    code: codeMode.optional(),
  }),
  raisedBy,
  live: liveSchema.optional(),
});

export interface Launch extends z.infer<typeof launchSchema> {
  host: string;
  /** What a host may look for in every folder above the one that it works in. */
  projectSettings: string[];
}

function launches(): Launch[] {
  const { hosts, projectSettings } = z
    .object({ projectSettings: z.array(z.string()), hosts: z.record(z.string(), launchSchema) })
    .parse(readShipped('launch.yaml'));
  return Object.entries(hosts).map(([host, launch]) => ({ ...launch, host, projectSettings }));
}

function named<T extends Launch>(all: T[], host: string, what: string): T {
  const launch = all.find((each) => each.host === host);
  if (launch) return launch;
  const names = all.map((each) => each.host);
  throw new UserError(`"${host}" cannot be ${what}.${didYouMean(host, names)} These hosts can: ${names.join(', ')}.`);
}

export function launchOf(host: string): Launch {
  return named(launches(), host, 'calibrated');
}

export function liveLaunchOf(host: string): Launch & { live: LiveLaunch } {
  return named(
    launches().flatMap(({ live, ...launch }) => (live ? { ...launch, live } : [])),
    host,
    'run live',
  );
}
