// Runs a small gate, and saves the code that V8 compiled for it. A cache of every function takes twice as long to read.
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Script } from 'node:vm';
import { codeCacheName } from './code-cache.js';

const filename = resolve('dist/cli/precompiled.js');
const script = new Script(readFileSync(filename, 'utf8'), { filename });
const scratch = mkdtempSync(join(tmpdir(), 'toolmeter-build-'));
process.on('exit', () => {
  writeFileSync(resolve('dist/cli', codeCacheName()), script.createCachedData());
  rmSync(scratch, { recursive: true, force: true });
});

const files = ['--config', 'scripts/bundle/sample/toolmeter.yaml', '--baseline', join(scratch, 'baseline.json')];
process.argv.splice(2, Infinity, 'gate', '--update', '--out', join(scratch, 'run'), ...files);
script.runInThisContext()(createRequire(filename), pathToFileURL(filename).href);
