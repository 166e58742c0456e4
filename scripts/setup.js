// Installs the packages and builds, each only when out of date. Plain JavaScript, since it runs before anything is installed.
import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import {
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const at = (...parts) => join(root, ...parts);
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8'));

function run(doing, command, args) {
  console.error(`toolmeter: ${doing}`);
  // `npm install -g <git URL>` hands its global settings down, which would send our build tools elsewhere.
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^npm_config_(global|prefix|location)$/i.test(name),
  );
  const { status } = spawnSync(command, args, {
    cwd: root,
    env: Object.fromEntries(inherited),
    stdio: ['ignore', 2, 2],
  });
  if (status === 0) return;
  console.error(`toolmeter: ${doing} failed; the cause is above.`);
  process.exit(2);
}

function packagesAreCurrent() {
  const { dependencies, devDependencies } = readJson(at('package.json'));
  return Object.entries({ ...dependencies, ...devDependencies }).every(([name, version]) => {
    const manifest = at('node_modules', name, 'package.json');
    return existsSync(manifest) && readJson(manifest).version === version;
  });
}

function hashOfSources() {
  const hash = createHash('sha256');
  const sources = readdirSync(at('src'), { recursive: true }).map((file) => join('src', file));
  for (const file of [...sources.sort(), 'package.json', 'scripts/setup.js', 'tsconfig.json', 'tsconfig.build.json']) {
    if (statSync(at(file)).isFile()) hash.update(file).update(readFileSync(at(file)));
  }
  return hash.digest('hex');
}

/**
 * For `npm install -g <git URL>`, npm prepares its temporary clone with a second install that is global too. That puts
 * a link to the clone in place of the folder that the first is about to fill, and the clone is then deleted.
 * The one entry of `bundleDependencies` in package.json makes npm unpack nothing else there until this has run.
 */
function undoLinkToClone() {
  const { _PACOTE_NO_PREPARE_: preparingClone, npm_config_global_prefix: prefix } = process.env;
  if (!preparingClone || !prefix) return;
  const home = join(prefix, 'lib', 'node_modules', 'toolmeter');
  if (!existsSync(home) || !lstatSync(home).isSymbolicLink() || realpathSync(home) !== realpathSync(root)) return;
  unlinkSync(home);
  mkdirSync(home);
}

if (process.platform === 'win32') {
  console.error('toolmeter does not run on Windows itself. Use WSL: https://learn.microsoft.com/windows/wsl/install');
  process.exit(2);
}

undoLinkToClone();

if (!packagesAreCurrent()) {
  const verb = existsSync(at('package-lock.json')) ? 'ci' : 'install';
  run('installing packages', 'npm', [verb, '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund']);
}

const stamp = at('dist', '.sources');
const sources = hashOfSources();
if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== sources) {
  rmSync(at('dist'), { recursive: true, force: true });
  run('compiling', at('node_modules', '.bin', 'tsc'), ['-p', 'tsconfig.build.json']);
  // The manual and the action name this path.
  mkdirSync(at('dist', 'cli'));
  writeFileSync(at('dist', 'cli', 'bin.js'), "#!/usr/bin/env node\nimport '../commands/bin.js';\n", { mode: 0o755 });
  writeFileSync(stamp, sources);
}
