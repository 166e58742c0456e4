import { existsSync } from 'node:fs';
import { expect, it } from 'vitest';
import { workspace } from '../../support/workspace.js';

const cli = (more = '') =>
  `console.log('Usage: notes COMMAND\\n\\nCommands:\\n  list [options]   List the notes.\\n  add TEXT         Add one.${more}');`;

it("gates a CLI's help at once, under the name that its users type", async () => {
  const folder = workspace({ 'package.json': '{"name":"x","bin":{"notes":"dist/cli.js"}}', 'dist/cli.js': cli() });
  expect((await folder.toolmeter(['init', '--cli', 'node dist/cli.js'])).code).toBe(0);
  expect(folder.read('scenarios/basic-use.yaml')).toContain(
    '  # - run: notes list --help\n  # - run: notes add --help\n',
  );
  expect((await folder.toolmeter(['gate', '--update', '--rounds', '1'])).code).toBe(0);
  folder.write('dist/cli.js', cli(' And more words.'.repeat(20)));
  const { code, stdout } = await folder.toolmeter(['gate', '--rounds', '1']);
  expect(stdout).toContain('notes --help');
  expect(code).toBe(1);
});

it('writes nothing for a command that is broken', async () => {
  const folder = workspace({ 'cli.js': 'throw new Error("no build")' });
  const { code, stderr } = await folder.toolmeter(['init', '--cli', 'node cli.js']);
  expect(stderr).toContain('no build');
  expect(code).toBe(2);
  expect(existsSync(folder.path('toolmeter.yaml'))).toBe(false);
});
