#!/usr/bin/env node
// Becomes dist/cli/bin.js. Compiling is a third of a short run, so the commands that CI repeats start from code that V8
// compiled during the build. That code suits only the Node that built it, and any other Node takes the ordinary modules.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import { Script } from 'node:vm';
import { codeCacheName, PRECOMPILED_COMMANDS } from './code-cache.js';

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

if (PRECOMPILED_COMMANDS.includes(process.argv[2]) && existsSync(beside(codeCacheName()))) {
  const [filename, cachedData] = [beside('precompiled.js'), readFileSync(beside(codeCacheName()))];
  const start = new Script(readFileSync(filename, 'utf8'), { filename, cachedData }).runInThisContext();
  start(createRequire(import.meta.url), import.meta.url);
} else {
  await import('./main.js');
}
