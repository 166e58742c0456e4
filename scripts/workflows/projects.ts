/** Small projects of each kind that `init` knows, as their owners have them before toolmeter. */
import { readFileSync } from 'node:fs';

export interface Project {
  files: Record<string, string>;
  /** The file that holds the tool's description. */
  source: string;
  /** What its owner runs, up to and with `toolmeter init`. $TARBALL is a packed toolmeter outside the project. */
  setUp: string;
}

function server(name: string): string {
  return readFileSync(new URL(name, import.meta.url), 'utf8');
}

const GLOBAL = 'npm install --global "$TARBALL"';

function node(install: string, toolmeter = 'toolmeter', more = {}): Project {
  const scripts = { build: 'mkdir -p dist && cp src/server.js dist/server.js' };
  return {
    files: {
      // One dependency, since some package managers write no lock file without any.
      'package.json': JSON.stringify({
        name: 'notes',
        type: 'module',
        scripts,
        dependencies: { ms: '2.1.3' },
        ...more,
      }),
      'src/server.js': server('server.js'),
      '.gitignore': 'node_modules\ndist\nreports/latest\n*.tgz\n',
    },
    source: 'src/server.js',
    setUp: `${install} && ${scripts.build} && ${toolmeter} init --mcp "NOTES_KEY=$NOTES_KEY node dist/server.js"`,
  };
}

function python(install: string, command: string): Project {
  const pyproject = [
    '[project]\nname = "notes"\nversion = "1.0.0"\nrequires-python = ">=3.9"',
    '[project.scripts]\nnotes = "notes:main"',
    '[build-system]\nrequires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"\n',
  ];
  return {
    files: {
      'pyproject.toml': pyproject.join('\n'),
      'src/notes/__init__.py': server('server.py'),
      '.gitignore': '.venv\n*.egg-info\n__pycache__\nreports/latest\n',
    },
    source: 'src/notes/__init__.py',
    setUp: `${GLOBAL} && ${install} && toolmeter init --mcp "NOTES_KEY=$NOTES_KEY ${command}"`,
  };
}

export const PROJECTS: Record<string, Project> = {
  npm: node('npm install --save-dev "$TARBALL"', 'npx toolmeter'),
  pnpm: node(`${GLOBAL} pnpm@10.17.1 && pnpm install`, 'toolmeter', { packageManager: 'pnpm@10.17.1' }),
  yarn: node(`${GLOBAL} yarn@1 && yarn install`),
  bun: node(`${GLOBAL} bun@1 --allow-scripts=bun && bun install`),
  pip: python('python3 -m venv .venv && . .venv/bin/activate && pip install -e .', 'notes'),
  uv: python('pip install uv && uv sync', 'uv run notes'),
};
