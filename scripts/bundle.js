// Bundles src into dist. A command then loads a few files in place of several hundred.
import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import { parse } from 'yaml';
import { licensesOf } from './bundle/licenses.js';
import { groupedVocabulary } from './bundle/vocabulary.js';

// The CommonJS build of jsonc-parser cannot be bundled, so a package's ES module comes first.
const common = {
  mainFields: ['module', 'main'],
  bundle: true,
  // Names are kept, so that a stack trace can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 500,
  platform: 'node',
  target: 'node20',
  metafile: true,
  logLevel: 'warning',
};

/** Playwright finds its own files at run time, pngjs is rarely needed, and ws works without the last two. */
const EXTERNAL = ['playwright', 'pngjs', 'bufferutil', 'utf-8-validate'];

/** Large libraries that few runs need. Each is one file that both builds share, with these exports. */
const SEPARATE = {
  '@modelcontextprotocol/client':
    "export { Client, ProtocolError, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';",
  'junit-report-builder': "module.exports = require('junit-report-builder').default;",
};
const fileOf = (name) => `libraries/${basename(name)}.cjs`;

const separateLibraries = {
  name: 'separate-libraries',
  setup({ onResolve }) {
    onResolve({ filter: /^[@\w]/ }, ({ path }) =>
      Object.hasOwn(SEPARATE, path) ? { path: `../${fileOf(path)}`, external: true } : undefined,
    );
  },
};

/** The SDK loads its default validator at every start, though we give it another. */
const noDefaultValidator = {
  name: 'no-default-validator',
  setup({ onLoad }) {
    onLoad({ filter: /sdk\/dist\/esm\/validation\/ajv-provider\.js$/ }, () => ({
      contents: 'export const AjvJsonSchemaValidator = undefined;',
    }));
  },
};

const dataAt = (path) =>
  path.endsWith('.yaml')
    ? parse(readFileSync(path, 'utf8'))
    : readdirSync(path)
        .sort()
        .map((name) => dataAt(join(path, name)));

/** Puts the parsed catalog in place of the file that reads it. */
const parsedCatalog = {
  name: 'parsed-catalog',
  setup({ onLoad }) {
    onLoad({ filter: /src\/spec\/catalog\/read\.ts$/ }, () => {
      const files = readdirSync('catalog').map((name) => [name, dataAt(join('catalog', name))]);
      return { contents: `export const readShipped = (name) => (${JSON.stringify(Object.fromEntries(files))})[name];` };
    });
  },
};

const plugins = [parsedCatalog, separateLibraries, noDefaultValidator];

const libraries = await Promise.all(
  Object.entries(SEPARATE).map(([name, contents]) =>
    build({ ...common, stdin: { contents, resolveDir: '.' }, outfile: `dist/${fileOf(name)}`, format: 'cjs' }),
  ),
);

const product = await build({
  ...common,
  entryPoints: { 'cli/main': 'src/commands/bin.ts', index: 'src/index.ts', 'system/reaper': 'src/system/reaper.ts' },
  outdir: 'dist',
  format: 'esm',
  splitting: true,
  plugins,
  chunkNames: 'chunks/[name]-[hash]',
  external: EXTERNAL,
  // Bundled CommonJS packages need `require` for Node's own modules.
  banner: {
    js: "import { createRequire as requireFrom } from 'node:module'; const require = requireFrom(import.meta.url);",
  },
});

// Each tokenizer has many vocabularies, and one is used. It is loaded only when there is text to count.
writeFileSync('dist/o200k_base.json', JSON.stringify(groupedVocabulary()));
const tokenizer = await build({
  ...common,
  stdin: {
    contents: `export { BytePairEncodingCore } from 'gpt-tokenizer/BytePairEncodingCore';
      export { default as ranks } from 'gpt-tokenizer/bpeRanks/o200k_base';`,
    resolveDir: '.',
  },
  outfile: 'dist/gpt-tokenizer.cjs',
  format: 'cjs',
  charset: 'utf8',
});

// The same command line as one function, which a code cache can hold. See bundle/launcher.js.
const PRECOMPILED = 'dist/cli/precompiled.js';
await build({
  ...common,
  entryPoints: ['src/commands/bin.ts'],
  outfile: PRECOMPILED,
  format: 'cjs',
  plugins,
  inject: ['scripts/bundle/zod-settings.js'],
  // The cache is read whole at every start, so it leaves out the other large commands.
  external: [...EXTERNAL, './calibrate.js', './contend.js', './import.js', './inspect.js', './live.js'],
  supported: { 'dynamic-import': false },
  define: { 'import.meta.url': 'moduleUrl' },
  banner: { js: "(function (require, moduleUrl) { 'use strict';" },
  footer: { js: '})' },
});
// esbuild leaves other characters in regular expressions, and a text of ASCII alone is read and compiled sooner.
const escaped = (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
writeFileSync(PRECOMPILED, readFileSync(PRECOMPILED, 'utf8').replace(/[\u0080-\uffff]/g, escaped));
// The cache only saves time, so a build goes on without it. The empty environment keeps the gate out of a CI summary.
spawnSync(process.execPath, ['scripts/bundle/write-code-cache.js'], { env: {}, stdio: 'ignore' });

await build({
  ...common,
  entryPoints: ['scripts/bundle/launcher.js'],
  outfile: 'dist/cli/bin.js',
  format: 'esm',
  external: ['./main.js'],
});
writeFileSync('dist/THIRD-PARTY-LICENSES.txt', licensesOf([product, tokenizer, ...libraries]));
