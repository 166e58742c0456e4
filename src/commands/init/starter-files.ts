/** What `toolmeter init` writes. */
import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DEFAULT_DRIVERS } from '../../spec/driver/load.js';
import { shippedPath } from '../../system/paths.js';

export const CONFIG_FILE = 'toolmeter.yaml';
export const WORKFLOW_FILE = '.github/workflows/toolmeter.yml';
const SCENARIO_FILE = 'scenarios/sign-in.yaml';

const SCENARIO = `format: 1
task: Sign in as admin@test.com with pass123.

# The built-in shop. For your own application, use one of:
#   site: { url: "http://localhost:3000" }
#   site: { command: npm start, url: "http://localhost:3000" }
site: shop

# A value can come from the environment, as in value: "\${PASSWORD}". It is then kept out of every report.
steps:
  - goto: /login
  - fill: { role: textbox, name: Email, value: admin@test.com }
  - fill: { role: textbox, name: Password, value: pass123 }
  - click: { role: button, name: Sign in }
  - see: Welcome back
`;

const CONFIG = `format: 1
scenarios: [${SCENARIO_FILE}] # files, folders or shipped names
drivers: [${DEFAULT_DRIVERS.join(', ')}] # shipped names (see toolmeter list) or driver files

# The gate checks these limits, and growth against reports/baseline.json once "toolmeter gate --update" has written it.
gate:
  budgets: { total: 20000 } # tokens, for one scenario through one driver
`;

const WORKFLOW = `name: toolmeter

on:
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci
      - run: npx toolmeter gate
        env:
          # Run the project's dev dependency, and never a download of the same name.
          npm_config_yes: "false"
          TOOLMETER_BROWSER: google-chrome
      - uses: actions/upload-artifact@v4
        if: \${{ !cancelled() }}
        with:
          name: toolmeter-report
          path: reports/latest
`;

/** The nearest of `name` in this folder or one above it. */
export function findUpwards(dir: string, name: string): string | undefined {
  if (existsSync(join(dir, name))) return join(dir, name);
  return dirname(dir) === dir ? undefined : findUpwards(dirname(dir), name);
}

/** A path into the project's own copy holds for everyone who checks the project out. */
function schemaLine(format: string, file: string, cwd: string): string {
  const own = findUpwards(cwd, `node_modules/toolmeter/schemas/${format}.json`);
  const address = own
    ? relative(dirname(join(cwd, file)), own).replace(/^(?!\.)/, './')
    : pathToFileURL(shippedPath('schemas', `${format}.json`)).href;
  return `# yaml-language-server: $schema=${address}\n`;
}

/** Contents, by path from `cwd`. */
export function starterFiles(cwd: string): Record<string, string> {
  return {
    [SCENARIO_FILE]: schemaLine('scenario', SCENARIO_FILE, cwd) + SCENARIO,
    [CONFIG_FILE]: schemaLine('config', CONFIG_FILE, cwd) + CONFIG,
    [WORKFLOW_FILE]: WORKFLOW,
  };
}
