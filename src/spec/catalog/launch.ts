/** How `calibrate` starts a published host. All of it is data, from `catalog/launch.yaml`. */
import * as z from 'zod';
import { UserError } from '../../base/errors.js';
import { didYouMean } from '../../base/nearest.js';
import { codeMode, ownTool, raisedBy, readTool, searchTool } from './host.js';
import { readShipped } from './read.js';

const texts = z.record(z.string(), z.string());
const data = z.record(z.string(), z.unknown());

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
});

export interface Launch extends z.infer<typeof launchSchema> {
  host: string;
  /** What a host may look for in every folder above the one that it works in. */
  projectSettings: string[];
}

export function launchOf(host: string): Launch {
  const { hosts, projectSettings } = z
    .object({ projectSettings: z.array(z.string()), hosts: z.record(z.string(), launchSchema) })
    .parse(readShipped('launch.yaml'));
  const launch = Object.hasOwn(hosts, host) ? hosts[host] : undefined;
  if (launch) return { ...launch, host, projectSettings };
  const names = Object.keys(hosts);
  throw new UserError(
    `"${host}" cannot be calibrated.${didYouMean(host, names)} These hosts can: ${names.join(', ')}.`,
  );
}
