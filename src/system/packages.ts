/** npm packages under test: toolmeter's own copy when the version matches, else one installed once into the cache. */

import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import maxSatisfying from 'semver/ranges/max-satisfying.js';
import valid from 'semver/functions/valid.js';
import { UserError } from '../base/errors.js';
import { excerpt } from '../base/text.js';
import type { Context } from './context.js';
import { findPackage, versionAt } from './package-tree.js';
import { cachePath, shippedPath } from './paths.js';

const INSTALL = ['install', '--ignore-scripts', '--no-audit', '--no-fund', '--fetch-retries=1'];
const PACKAGE_NAME = /^(@[a-z0-9][\w.-]*\/)?[a-z0-9][\w.-]*$/i;

export async function npm(args: string[], cwd: string, { env, signal }: Context, timeout: number): Promise<string> {
  // `npm run` and `npx` pass on settings that would send the install elsewhere.
  const own = Object.entries(env).filter(
    ([name]) => !/^npm_config_(global|(local_)?prefix|location|omit|dry_run)$/i.test(name),
  );
  const options = { cwd, env: Object.fromEntries(own), extendEnv: false, timeout, cancelSignal: signal };
  const { execa } = await import('execa');
  const result = await execa('npm', [...args, '--no-update-notifier'], { ...options, reject: false, stdin: 'ignore' });
  signal.throwIfAborted();
  if (!result.failed) return result.stdout;
  throw new UserError(excerpt(result.stderr.replace(/^npm (warn.*|error)/gm, ''), 240) || result.shortMessage);
}

function folderName(name: string): string {
  if (!PACKAGE_NAME.test(name)) throw new UserError(`"${name}" is not the name of an npm package.`);
  return name.replace('/', '+');
}

function shippedCopy(name: string): string | undefined {
  return findPackage(shippedPath(), name);
}

/** An exact version for `latest`. Offline, it is the newest one here. */
export async function resolveVersion(name: string, wanted: string, context: Context): Promise<string> {
  if (valid(wanted) === wanted) return wanted;
  if (wanted !== 'latest') throw new UserError(`${name}@${wanted}: give an exact version, as in 1.2.3, or latest.`);
  const cache = cachePath('packages', folderName(name));
  try {
    const args = ['view', `${name}@latest`, 'version', '--fetch-retries=0'];
    return (await npm(args, shippedPath(), context, 30_000)).trim();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    const shipped = shippedCopy(name);
    const cached = existsSync(cache) ? readdirSync(cache).map((folder) => folder.split('_')[0] ?? '') : [];
    const newest = maxSatisfying([...cached, ...(shipped ? [versionAt(shipped)] : [])], '*');
    if (!newest) throw new UserError(`Could not find the latest ${name}: ${error.message}`);
    context.say(`npm could not be asked for the latest ${name}; using ${newest}, the newest here.`);
    return newest;
  }
}

export function presentPackage(name: string, version: string, beside: Record<string, string>): string | undefined {
  const shipped = Object.keys(beside).length === 0 ? shippedCopy(name) : undefined;
  if (shipped && versionAt(shipped) === version) return shipped;
  return [join(cacheFolder(name, version, beside), 'node_modules', name)].find(existsSync);
}

function cacheFolder(name: string, version: string, beside: Record<string, string>): string {
  const others = Object.entries(beside).map(([other, at]) => `${folderName(other)}@${encodeURIComponent(at)}`);
  return cachePath('packages', folderName(name), [encodeURIComponent(version), ...others].join('_'));
}

export async function locatePackage(
  name: string,
  version: string,
  beside: Record<string, string>,
  context: Context,
): Promise<string> {
  const present = presentPackage(name, version, beside);
  if (present) return present;
  const home = cacheFolder(name, version, beside);
  context.say(`Installing ${name}@${version} into the cache.`);
  mkdirSync(dirname(home), { recursive: true });
  // It is installed in a temporary folder and then renamed, so that another run sees all of it or none.
  const aside = mkdtempSync(join(dirname(home), '.installing-'));
  try {
    const dependencies = { ...beside, [name]: version };
    writeFileSync(join(aside, 'package.json'), JSON.stringify({ private: true, dependencies }));
    await npm(INSTALL, aside, context, 600_000);
    renameSync(aside, home);
  } catch (error) {
    if (error instanceof UserError) throw new UserError(`Could not install ${name}@${version}: ${error.message}`);
    // Another run may have finished first, and its copy is used.
    if (!existsSync(home)) throw error;
    if (!presentPackage(name, version, beside))
      throw new UserError(`The cache's copy of ${name}@${version} is damaged. Remove ${home}.`);
  } finally {
    rmSync(aside, { recursive: true, force: true });
  }
  return join(home, 'node_modules', name);
}
