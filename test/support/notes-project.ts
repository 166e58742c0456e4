import { fileURLToPath } from 'node:url';
import type { GateResult } from '../../src/index.js';
import { call } from './fakes.js';
import { workspace } from './workspace.js';

/** What a server's script can use besides Node's globals. */
const PRELUDE = `import fs from 'node:fs';
const words = (count) => Array.from({ length: count }, (_, n) => 'note ' + n + ' buy milk').join('\\n');
const tool = (name, more) => ({ name, description: 'Does ' + name + '.', inputSchema: { type: 'object' }, ...more });
const here = new URL('.', import.meta.url);
const visits = () => (fs.appendFileSync(new URL('visits', here), 'x'), fs.statSync(new URL('visits', here)).size);
`;

export const NOTES_DRIVER = {
  name: 'notes',
  transport: 'mcp',
  command: '{{node}}',
  args: [fileURLToPath(new URL('scripted-server.js', import.meta.url)), '{{driverDir}}/script.mjs'],
  verbs: { read: { tool: 'read', args: { path: '{{path?}}' } }, more: { tool: 'more' } },
};
const CONFIG = { scenarios: ['read.yaml'], drivers: ['notes.yaml'], rounds: 1 };

export const scriptOf = (body: string) => `${PRELUDE}export default { ${body} };`;

/** A project with one scenario, and a server that behaves as the last script says. */
export function notesProject(script: string, files: Parameters<typeof workspace>[0] = {}) {
  const folder = workspace({
    'notes.yaml': NOTES_DRIVER,
    'read.yaml': { steps: [call('read')] },
    'toolmeter.yaml': CONFIG,
    'script.mjs': scriptOf(script),
    ...files,
  });
  const gate = async (...argv: string[]) => {
    const { code, stdout, stderr } = await folder.toolmeter(['gate', '--json', ...argv]);
    if (code === 2) throw new Error(stderr);
    const result = JSON.parse(stdout) as GateResult;
    const kinds = result.findings.map(({ kind }) => kind);
    return { code, ...result, kinds, said: result.findings.map(({ message }) => message).join('\n') };
  };
  const behave = (body: string) => folder.write('script.mjs', scriptOf(body));
  return {
    ...folder,
    gate,
    behave,
    configure: (config: object) => folder.write('toolmeter.yaml', { ...CONFIG, ...config }),
    /** Makes a baseline, changes the server, and gates it. */
    changeTo: async (body: string, ...argv: string[]) => {
      const { code, said } = await gate('--update');
      if (code !== 0) throw new Error(said);
      behave(body);
      return gate(...argv);
    },
    measure: async (...argv: string[]) => {
      const { results, trials } = await folder.bench(argv);
      return { ...results[0]!, trial: trials[0]! };
    },
  };
}
