/** A CLI runs as it does in a host's shell. */
import { describe, expect, it } from 'vitest';
import { replyText, requestText } from '../../../src/recording/call.js';
import { call } from '../../support/fakes.js';
import { reference } from '../../support/reference.js';
import { workspace } from '../../support/workspace.js';

const HOSTILE = `a b'"; echo no $(echo no) \`echo no\` $HOME * \\`;

async function run(steps: object[], script = '', driver = {}, flags: string[] = [], env = {}) {
  const folder = workspace({
    's.yaml': { steps, notSecret: ['TEXT'] },
    'tool.sh': script,
    'd.yaml': {
      name: 'tool',
      transport: 'cli',
      command: '/bin/sh',
      args: ['{{driverDir}}/tool.sh'],
      typed: 'tool',
      verbs: { go: { argv: [] } },
      ...driver,
    },
  });
  const { results, trials } = await folder.bench(['s.yaml', '--driver', 'd.yaml', ...flags], env);
  const { calls } = trials[0]!;
  return { result: results[0]!, calls, replies: calls.map(replyText), folder };
}

describe('a command', () => {
  it('has no input, and its two streams stay in order', async () => {
    const { replies } = await run([call('go')], 'read line; echo 1; echo 2 >&2; echo 3 > /dev/stderr; echo 4');
    expect(replies).toEqual(['1\n2\n3\n4\n']);
  });

  it('returns when it exits, though its daemon keeps the streams open', async () => {
    const script = `"${process.execPath}" -e 'setTimeout(() => {}, 60000)' &\necho started`;
    expect((await run([call('go')], script, {}, ['--timeout=10'])).replies).toEqual(['started\n']);
  });

  it("has each host's variables, and each bill is for what it printed in that host", async () => {
    const script = `[ -n "$CLAUDECODE" ] || echo ${'word '.repeat(2000)}; echo passed`;
    const both = await run([call('go')], script, {}, ['--host=claude-code', '--host=codex']);
    const alone = await run([call('go')], script, {}, ['--host=codex']);
    expect(both.replies).toEqual(['passed\n']);
    expect(both.result).toMatchObject({ rounds: 1, warningCodes: ['host-shell'] });
    expect(both.result.bills[1]).toEqual(alone.result.bills[0]);
  });

  it.each([
    ['CODEX_CI', 'claude-code'],
    ['CLAUDECODE', 'codex'],
  ])('has no bill in the host whose %s makes it fail, and fails the gate', async (variable, other) => {
    const { result, folder } = await run([call('go')], `[ -z "$${variable}" ]`, {}, ['--rounds=2']);
    expect(result).toMatchObject({ status: 'passed', rounds: 2, bills: [{ host: other }] });
    expect((await folder.toolmeter(['gate', 'run', '--update'])).code).toBe(1);
  });
});

it('keeps the failure of a command that passes when it is tried again in another shell', async () => {
  const { result } = await run([call('go')], '[ -e "$0.ran" ] || { : > "$0.ran"; exit 1; }');
  expect(result).toMatchObject({ warningCodes: ['host-shell'], bills: [{ host: 'codex' }] });
});

describe('a line for the shell', () => {
  it('has pipes and the name that an agent types, and is charged as typed', async () => {
    const command = 'tool | { read first; echo "got $first"; }';
    const { result, replies } = await run([{ run: command }], 'echo a; echo b');
    expect(replies).toEqual(['got a\n']);
    expect(result.tokens.requests).toBe(reference(command));
  });

  it('fails with its exit code, unless it should', async () => {
    expect((await run([{ run: 'exit 3' }])).result.reason).toContain('exit code 3');
    expect((await run([{ run: { command: 'exit 3', fails: true } }])).result.status).toBe('passed');
    expect((await run([{ run: { command: 'true', fails: true } }])).result.reason).toContain('it should fail');
    expect((await run([{ run: { command: 'absent', fails: true } }])).result.reason).toContain('could not run it');
  });

  it.each(['{{text}}', '"{{text}}"', "'{{text}}'"])('takes a value as text in %s', async (place) => {
    const line = `printf '%s' ${place}`;
    const steps = [
      call('say', { text: HOSTILE }, { keep: { text: '.+' } }),
      { run: line },
      { run: line.replace('{{text}}', '${TEXT}') },
    ];
    const { replies } = await run(steps, '', { verbs: { say: { shell: line } } }, [], { TEXT: HOSTILE });
    expect(replies).toEqual([HOSTILE, HOSTILE, HOSTILE]);
  });

  it('takes a variable as text in the call that is timed', async () => {
    const driver = { idle: { shell: 'test ${TEXT} = "$TEXT"' }, env: { TEXT: '${TEXT}' }, notSecret: ['TEXT'] };
    expect((await run([call('go')], '', driver, [], { TEXT: 'a; exit 1' })).result.warmCallMs).toBeDefined();
  });

  it('is refused when it only changes its shell, or misspells a kept value', async () => {
    await expect(run([{ run: 'cd sub' }])).rejects.toThrow('each line has a new shell');
    const keeping = { run: { command: 'echo 7', keep: { id: '.' } } };
    await expect(run([keeping, { run: 'echo {{ id }}' }])).rejects.toThrow('write the kept value as {{id}}');
  });

  it('is refused when a value could not be quoted', async () => {
    const verbs = { say: { shell: 'echo `echo {{text}}`' } };
    await expect(run([call('say', { text: 'a' })], '', { verbs })).rejects.toThrow('cannot be quoted safely');
  });

  it('is refused with a name that nothing kept, and can spell such a name', async () => {
    await expect(run([{ run: 'echo {{id}}' }])).rejects.toThrow('no earlier step keeps "id"');
    expect((await run([{ run: "echo '{{{{id}}}}'" }])).replies).toEqual(['{{id}}\n']);
  });
});

describe('before the steps', () => {
  const driver = {
    verbs: { start: { argv: ['start'] }, go: { argv: ['go'] }, rare: { argv: ['rare'] } },
    guides: [{ argv: ['guide'], for: ['rare'] }],
  };
  const sent = async (steps: object[]) =>
    (await run(steps, 'echo "$1"', driver)).calls.map(({ request }) => requestText(request));

  it('the start verb runs with no site, and a guide is read once, when a step needs it', async () => {
    expect(await sent([call('go')])).toEqual(['tool start', 'tool go']);
    expect(await sent([call('go'), call('rare'), call('rare')])).toEqual([
      'tool start',
      'tool go',
      'tool guide',
      'tool rare',
      'tool rare',
    ]);
    expect(await sent([])).toEqual([]);
  });
});
