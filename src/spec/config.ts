/** `toolmeter.yaml`. */
import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import * as z from 'zod';
import { UserError } from '../base/errors.js';
import { nonEmpty } from '../base/schema-fields.js';
import { POLICIES, runsPerDaySchema, sessionSchema } from '../recording/format.js';
import { type CatalogOverrides, catalogOverridesShape } from './catalog/catalog.js';
import { configuredSetup } from './catalog/forecast.js';
import { loadCatalog } from './catalog/load.js';
import { profileSchema } from './catalog/profile.js';
import { formatField } from './environment.js';
import { projectGateSchema, rulesShape } from './gate-rules.js';
import { loadYaml } from './yaml/load.js';

const NAMES = ['toolmeter.yaml', 'toolmeter.yml', 'toolmeter.json'];
const names = z.array(nonEmpty);

export const configSchema = z
  .strictObject({
    format: formatField,
    scenarios: names.describe('Shipped names, files or folders, for a command that names none.'),
    drivers: names.describe('Shipped names, name@version or files, for a command that names none.'),
    rounds: z.int().positive(),
    observe: z.enum(POLICIES),
    bill: z.strictObject({ models: names, hosts: names }).partial().describe('What runs are priced for.'),
    runsPerDay: runsPerDaySchema.describe(
      "How often each scenario runs, or a number for each by name. Reports then give a month's cost.",
    ),
    session: sessionSchema.describe(
      'One working session. Reports then give what a tool adds to such sessions in a month.',
    ),
    setup: configuredSetup.describe('How your sessions start. Forecasts use it in place of a typical set-up.'),
    gate: z
      .strictObject({
        baseline: nonEmpty.describe("A baseline file, or another run's folder."),
        prepare: nonEmpty.describe(
          'For gate --against: a shell command that installs and builds the project. It runs in a copy of each side.',
        ),
        ...rulesShape,
        project: projectGateSchema,
      })
      .partial(),
    ...catalogOverridesShape,
    profiles: names.describe('Files that `toolmeter calibrate` wrote. They replace the shipped profiles.'),
  })
  .partial();

export type Config = Omit<z.infer<typeof configSchema>, 'models' | 'hosts' | 'profiles' | 'setup'> & {
  file?: string;
  /** What its paths are relative to. */
  dir: string;
  overrides?: CatalogOverrides;
  /** The transcript that `setup.from` names. Only a command that forecasts reads it. */
  setupFrom?: string;
};

/** The file that is named, else the one in the working directory, else the defaults. */
export function loadConfig(cwd: string, named?: string): Config {
  const file = named ? resolve(cwd, named) : NAMES.map((name) => join(cwd, name)).find(existsSync);
  if (!file) return { dir: cwd };
  const { data, source } = loadYaml(file, configSchema);
  const { models, hosts, profiles: files, setup, ...rest } = data;
  const { from: setupFrom, ...values } = setup ?? {};
  const profiles = files?.map((each) => loadYaml(resolve(dirname(file), each), profileSchema).data);
  const overrides =
    models || hosts || profiles || setup ? { models, hosts, profiles, setup: setup && values } : undefined;
  try {
    if (overrides) loadCatalog(overrides);
  } catch (error) {
    throw error instanceof UserError
      ? source.errorAt([models ? 'models' : hosts ? 'hosts' : 'profiles'], error.message)
      : error;
  }
  return { ...rest, file, dir: dirname(file), overrides, setupFrom };
}
