import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join, parse, relative, resolve, sep } from 'node:path';
import rsort from 'semver/functions/rsort.js';
import satisfies from 'semver/functions/satisfies.js';
import { UserError } from '../../base/errors.js';
import { mapStrings } from '../../base/json.js';
import { didYouMean } from '../../base/nearest.js';
import type { Context } from '../../system/context.js';
import { packageTree, versionAt } from '../../system/package-tree.js';
import { locatePackage, resolveVersion } from '../../system/packages.js';
import { shippedPath } from '../../system/paths.js';
import { shownPath } from '../../system/text-files.js';
import { type Environment, fromEnvironment, isShellLine } from '../environment.js';
import type { YamlDocument } from '../yaml/document.js';
import type { Specifier, Unsaved } from '../specifier.js';
import { loadYaml } from '../yaml/load.js';
import { type Driver, overlay, syntaxOf } from './driver.js';
import { driverSchema, releaseSchema, type Settings, type WrittenDriver } from './schema.js';
import { renderLine } from './template.js';
import { validateLayer, validateWhole } from './validate.js';

export const DEFAULT_DRIVERS = ['playwright-mcp', 'playwright-cli'];

interface Layer {
  data: WrittenDriver;
  written: WrittenDriver;
  source: YamlDocument;
}

/** A driver's files, base first, read and checked. Nothing is installed yet. */
export interface DriverSource {
  specifier: string;
  layers: Layer[];
  top: Layer;
  version?: string;
}

export function shippedDriverFiles(): Map<string, string> {
  const names = readdirSync(shippedPath('drivers')).filter((name) => name.endsWith('.yaml'));
  return new Map(names.sort().map((name) => [parse(name).name, shippedPath('drivers', name)]));
}

/** Each file holds what differs up to one release. The newest comes first, so that an older one is laid over it. */
function shippedReleases(name: string): WrittenDriver['releases'] {
  const dir = shippedPath('drivers', `${name}.releases`);
  const versions = existsSync(dir) ? rsort(readdirSync(dir).map((file) => parse(file).name)) : [];
  return versions.map((version) => loadYaml(join(dir, `${version}.yaml`), releaseSchema).data);
}

function readLayer(file: Specifier, environment: Environment): Layer {
  const yaml = loadYaml(file, driverSchema);
  validateLayer(yaml);
  const data = fromEnvironment(yaml, environment);
  const dir = dirname(yaml.source.file);
  // Paths belong to the file that wrote them, not to one that extends it.
  const placed = mapStrings(data, (text, path) => {
    if (isShellLine(path)) return renderLine(text, { driverDir: dir }, 'kept');
    const filled = text.replaceAll('{{driverDir}}', () => dir);
    const key = path.findLast((part) => typeof part === 'string');
    if (path.length === 1 && key === 'cwd') return resolve(dir, filled);
    const isPath = (key === 'instructions' && /^[^{]/.test(filled)) || (key === 'command' && /^\.\.?\//.test(filled));
    return isPath && !path.includes('args') && !path.includes('files') ? resolve(dir, filled) : filled;
  });
  return { data: placed, written: yaml.data, source: yaml.source };
}

export function readDriver(
  given: Specifier,
  cwd: string,
  environment: Environment,
  extenders: Layer[] = [],
): DriverSource {
  const unsaved: Unsaved | undefined = typeof given === 'string' ? undefined : given;
  const specifier = typeof given === 'string' ? given : basename(given.file);
  const fail = (message: string): UserError =>
    extenders.at(-1)?.source.errorAt(['extends'], message) ?? new UserError(message);
  const versioned = existsSync(resolve(cwd, specifier)) ? null : /^(.+)@([^@/]+)$/.exec(specifier);
  const name = versioned?.[1] ?? specifier;
  const version = versioned?.[2];
  const shipped = shippedDriverFiles();
  const file = shipped.get(name) ?? resolve(cwd, name);
  if (!unsaved && !existsSync(file)) {
    throw fail(
      `"${name}" is not a shipped driver or a file.${/[./]/.test(name) ? '' : didYouMean(name, shipped.keys())}`,
    );
  }
  if (extenders.some(({ source }) => source.file === file)) throw fail(`${shownPath(file)} ends up extending itself.`);
  const top = readLayer(unsaved ?? file, environment);
  if (dirname(file) === shippedPath('drivers')) top.data.releases = shippedReleases(parse(file).name);
  const base = top.data.extends
    ? readDriver(top.data.extends, dirname(file), environment, [...extenders, top])
    : undefined;
  const layers = [...(base?.layers ?? []), top];
  if (version && !layers.some(({ data }) => data.package)) {
    throw fail(`"${name}" names no package, so it has no release ${version}.`);
  }
  if (extenders.length === 0) validateWhole(settingsAt(layers, undefined), top.source);
  return { specifier, layers, top, version: version ?? top.data.package?.version ?? base?.version };
}

export function settingsAt(layers: Layer[], version: string | undefined): Settings {
  const applying = layers.flatMap(({ data }) => [
    data,
    ...(data.releases ?? []).filter(
      ({ versions }) => version && satisfies(version, versions, { includePrerelease: true }),
    ),
  ]);
  return applying.reduce<Settings>(overlay, {});
}

async function obtain({ layers, version: wanted }: DriverSource, context: Context): Promise<Partial<Driver>> {
  const { name, checkout, optional } = settingsAt(layers, undefined).package ?? {};
  if (!name || !wanted) return {};
  const checkoutDir = checkout && context.env[checkout];
  if (checkoutDir) {
    const packageDir = resolve(checkoutDir);
    if (!existsSync(join(packageDir, 'package.json')))
      throw new UserError(`${checkout}: ${packageDir} has no package.json.`);
    return { packageDir, version: versionAt(packageDir), tree: packageTree(packageDir) };
  }
  try {
    const version = await resolveVersion(name, wanted, context);
    const packageDir = await locatePackage(name, version, settingsAt(layers, version).package?.with ?? {}, context);
    return { packageDir, version, tree: packageTree(packageDir) };
  } catch (error) {
    if (!optional || !(error instanceof UserError)) throw error;
    const remedy = checkout ? `; set ${checkout} to a checkout of it` : '';
    return { version: wanted, absent: `not installed: npm could not supply ${name}@${wanted}${remedy}` };
  }
}

/** A name for a driver's file that is the same on every machine. A shipped driver needs none. */
function projectFile(file: string, cwd: string): string | undefined {
  if (dirname(file) === shippedPath('drivers')) return undefined;
  return file.startsWith(cwd + sep) ? relative(cwd, file) : basename(file);
}

/** Finds or installs the tool, and applies what the files say about its release. */
export async function prepareDriver(source: DriverSource, context: Context): Promise<Driver> {
  const { layers, top } = source;
  const obtained = await obtain(source, context);
  const settings = validateWhole(settingsAt(layers, obtained.version), top.source);
  return {
    name: top.data.name,
    label: top.data.name,
    specifier: source.specifier,
    file: projectFile(top.source.file, context.cwd),
    files: layers.map((layer) => layer.source.file),
    written: layers.map((layer) => layer.written),
    description: top.data.description,
    version: layers.findLast(({ data }) => data.version)?.data.version,
    settings,
    syntax: syntaxOf(settings),
    tune: layers.findLast(({ data }) => data.tune)?.data.tune ?? [],
    contend: top.data.contend ?? [],
    tree: [],
    ...obtained,
  };
}

/** Reads every file before it installs anything, so that a mistake is reported at once. */
export async function loadDrivers(specifiers: Specifier[], cwd: string, context: Context): Promise<Driver[]> {
  const sources = specifiers.map((specifier) => readDriver(specifier, cwd, context));
  const drivers: Driver[] = [];
  for (const source of sources) drivers.push(await prepareDriver(source, context));
  const uses = new Map<string, number>();
  return drivers.map((driver) => {
    const several = drivers.some(({ name, version }) => name === driver.name && version !== driver.version);
    const label = several ? `${driver.name}@${driver.version}` : driver.name;
    uses.set(label, (uses.get(label) ?? 0) + 1);
    return { ...driver, label: uses.get(label) === 1 ? label : `${label}#${uses.get(label)}` };
  });
}
