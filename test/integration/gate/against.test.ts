import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { execa } from 'execa';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { findProgram } from '../../../src/system/programs.js';
import { NOTES_DRIVER, notesProject, scriptOf } from '../../support/notes-project.js';
import { workspace } from '../../support/workspace.js';

const CALL = { steps: [{ call: { tool: 'read' } }] };

const [SERVER] = NOTES_DRIVER.args;
const starter = (script: string) => `#!/bin/sh\nexec "${process.execPath}" "${SERVER}" "${script}"\n`;

function setVariable(name: string, value: string) {
  vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
}

async function repository(files: Parameters<typeof notesProject>[1] = {}) {
  const folder = notesProject('call: () => words(10)', {
    'read.yaml': CALL,
    '.gitignore': 'reports\nnode_modules\n',
    ...files,
  });
  const git = async (...args: string[]) =>
    (await execa('git', ['-c', 'user.name=a', '-c', 'user.email=a@example.com', ...args], { cwd: folder.dir })).stdout;
  await git('init', '--initial-branch=main');
  await git('add', '--all');
  await git('commit', '--message=first');
  const commit = async () => {
    await git('add', '--all');
    await git('commit', '--allow-empty', '--message=more');
  };
  return { ...folder, git, commit, against: (...flags: string[]) => folder.gate('--against', 'main', ...flags) };
}

describe.skipIf(!findProgram('git', process.env))('gate --against', () => {
  it('passes with no change, fails on growth, and touches neither the tree nor the repository, even from a hook', async () => {
    const { against, behave, git, toolmeter, path } = await repository();
    expect(await against()).toMatchObject({ code: 0, findings: [] });
    behave('call: () => words(20)');
    const state = async () => [
      await git('status', '--porcelain'),
      await git('worktree', 'list'),
      readFileSync(path('.git/HEAD'), 'utf8'),
    ];
    const before = await state();
    const { code, stdout } = await toolmeter(['gate', '--against', 'main'], {
      GIT_DIR: path('.git'),
      GIT_INDEX_FILE: path('.git/index'),
    });
    expect([code, stdout, await state()]).toEqual([1, expect.stringContaining('grew'), before]);
  });

  it("uses the commit's own driver, and the new scenario on both sides", async () => {
    const { against, write } = await repository({
      'script.mjs': 'export default { call: () => "milk ".repeat(process.env.SIZE ?? 10) };',
    });
    write('notes.yaml', { ...NOTES_DRIVER, env: { SIZE: '50' } });
    write('read.yaml', { steps: [...CALL.steps, ...CALL.steps] });
    expect(await against()).toMatchObject({
      code: 1,
      said: expect.stringContaining('main was measured with the new one'),
    });
  });

  it("prepares the checkout, and runs none of the working tree's programs there", async () => {
    const start = `#!/bin/sh\nexec "${process.execPath}" "${NOTES_DRIVER.args[0]}" "\${0%/*}/../../script.mjs"\n`;
    const folder = await repository({
      'notes.yaml': { name: 'notes', transport: 'mcp', command: 'notes' },
      'start.sh': start,
      'node_modules/.bin/notes': start,
    });
    chmodSync(folder.path('node_modules/.bin/notes'), 0o755);
    folder.behave('call: () => words(20)');
    const path = process.env.PATH;
    process.env.PATH = `${folder.path('node_modules/.bin')}:${path}`;
    try {
      expect(await folder.against()).toMatchObject({ code: 3, said: expect.stringContaining('set gate.prepare') });
      const prepare = `"${process.execPath}" -e "fs.cpSync('start.sh', 'node_modules/.bin/notes'); fs.chmodSync('node_modules/.bin/notes', 0o755)"`;
      folder.configure({ gate: { prepare } });
      expect((await folder.against()).code).toBe(1);
    } finally {
      process.env.PATH = path;
    }
  });

  type Repository = Awaited<ReturnType<typeof repository>>;
  /** A program outside the project, on the PATH. */
  const install = (make: (file: string) => void) => {
    const { dir, path } = workspace();
    make(path('notes'));
    chmodSync(path('notes'), 0o755);
    setVariable('PATH', `${dir}:${process.env.PATH}`);
    return { command: 'notes', args: [] };
  };

  it.each<[string, (folder: Repository) => object, string]>([
    ['a full path', ({ path }) => ({ args: [SERVER, path('script.mjs')] }), 'script.mjs, through its full path'],
    [
      'a variable',
      ({ dir }) => (setVariable('TREE', dir), { args: [SERVER, '${TREE}/script.mjs'], notSecret: ['TREE'] }),
      "the working tree's script.mjs",
    ],
    ['the working folder', ({ dir }) => ({ cwd: dir }), "the working tree's folder"],
    [
      'a linked program',
      ({ write, path }) => (
        write('start', starter(path('script.mjs'))), install((file) => symlinkSync(path('start'), file))
      ),
      "the working tree's start, through notes",
    ],
    [
      'a script that a package manager wrote',
      ({ path }) => install((file) => writeFileSync(file, starter(path('script.mjs')))),
      "the working tree's script.mjs, through notes",
    ],
    [
      "a package's script",
      ({ write, path }) => {
        write('package.json', JSON.stringify({ scripts: { start: 'npm run --silent serve', serve: 'notes' } }));
        install((file) => writeFileSync(file, starter(path('script.mjs'))));
        return { command: 'npm', args: ['start', '--silent'], cwd: '.' };
      },
      "the working tree's script.mjs, through notes",
    ],
    [
      'a shell script of the project',
      ({ write, path }) => {
        write('run.sh', starter(path('script.mjs')).replace(/.*\n/, ''));
        return { command: 'sh', args: ['run.sh'], cwd: '.' };
      },
      "the working tree's script.mjs",
    ],
    [
      'a link that is committed',
      ({ path }) => (symlinkSync(path('script.mjs'), path('other.mjs')), {}),
      'through the link other.mjs',
    ],
    [
      'an installed copy',
      ({ write }) => {
        write('package.json', JSON.stringify({ bin: { notes: 'start' } }));
        const copy = workspace({ 'script.mjs': scriptOf('call: () => words(10)') }).path('script.mjs');
        return { ...install((file) => writeFileSync(file, starter(copy))), args: ['.'], cwd: '.' };
      },
      'an installed copy of this project',
    ],
    [
      'the path of an installed copy',
      ({ write }) => {
        write('package.json', JSON.stringify({ name: 'notes' }));
        const file = 'node_modules/notes/script.mjs';
        return { args: [SERVER, workspace({ [file]: scriptOf('call: () => words(10)') }).path(file), '.'], cwd: '.' };
      },
      'an installed copy of this project',
    ],
    [
      'a program from elsewhere',
      () => ({ args: [SERVER, workspace({ 'a.mjs': scriptOf('call: () => words(10)') }).path('a.mjs')], cwd: '.' }),
      'Nothing that it runs comes from this repository',
    ],
  ])('cannot compare the same code, reached through %s, and does not accept it', async (_, driverFor, reason) => {
    const folder = await repository();
    folder.write('notes.yaml', { ...NOTES_DRIVER, ...driverFor(folder) });
    await folder.commit();
    folder.behave('call: () => words(30)');
    const { code, said, cells } = await folder.against('--accept');
    expect(code).toBe(3);
    expect(said).toContain(reason);
    expect(cells[0]).not.toHaveProperty('before');
  });

  it.each([
    ['a run step', { run: 'notes' }, {}],
    ['a shell verb', { do: { verb: 'list' } }, { list: { shell: 'notes' } }],
  ])('cannot compare the same code, reached through %s', async (_, step, verbs) => {
    const folder = await repository({
      'read.yaml': { steps: [step] },
      'notes.yaml': { name: 'notes', transport: 'cli', command: '/bin/sh', args: ['{{driverDir}}/cli.sh'], verbs },
      'cli.sh': '#!/bin/sh\necho milk\n',
    });
    install((file) => symlinkSync(folder.path('cli.sh'), file));
    expect(await folder.against()).toMatchObject({ code: 3, said: expect.stringContaining('cli.sh, through notes') });
  });

  it('accepts the pull request that repairs such a driver', async () => {
    const { against, write, path, commit } = await repository();
    write('notes.yaml', { ...NOTES_DRIVER, args: [SERVER, path('script.mjs')] });
    await commit();
    write('notes.yaml', NOTES_DRIVER);
    expect((await against()).code).toBe(3);
    expect((await against('--accept')).code).toBe(0);
  });

  it.skipIf(!findProgram('python3', process.env))('sees an editable Python install of the working tree', async () => {
    const { against, write, path, commit } = await repository({
      'src/notes.py': 'print("milk")',
      'run.py': 'import notes',
      'read.yaml': { steps: [{ do: { verb: 'read' } }] },
    });
    const outside = workspace();
    await execa('python3', ['-m', 'venv', '--without-pip', outside.dir]);
    const python = outside.path('bin/python');
    const { stdout: packages } = await execa(python, ['-c', 'import site; print(site.getsitepackages()[0])']);
    writeFileSync(`${packages}/__editable__.notes.pth`, path('src'));
    write('notes.yaml', {
      name: 'notes',
      transport: 'cli',
      command: python,
      verbs: { read: { argv: ['{{driverDir}}/run.py'] } },
    });
    await commit();
    expect(await against()).toMatchObject({ code: 3, said: expect.stringContaining("the working tree's src") });
  });

  describe('with a build', () => {
    const built = { ...NOTES_DRIVER, args: [SERVER, '{{driverDir}}/dist/script.mjs'] };
    const files = { 'notes.yaml': built, 'dist/script.mjs': scriptOf('call: () => words(10)') };

    it("builds both sides, with what is not yet committed, and leaves the user's own build alone", async () => {
      const { against, write, read, configure, path } = await repository({
        ...files,
        '.gitignore': 'reports\ndist\n',
        'old.txt': 'x'.repeat(500),
      });
      configure({
        gate: {
          prepare: 'mkdir dist && if [ -e old.txt ]; then cp script.mjs dist; else cp new.mjs dist/script.mjs; fi',
        },
      });
      rmSync(path('old.txt'));
      write('new.mjs', scriptOf('call: () => words(30)'));
      expect(await against()).toMatchObject({ code: 1, causes: [{ tokens: 120 }] });
      expect(read('dist/script.mjs')).toBe(files['dist/script.mjs']);
      expect(existsSync(path('reports/latest/report.html'))).toBe(true);
    });

    it('refuses a committed build that gate.prepare does not make, also behind a script', async () => {
      const { against, behave, configure } = await repository({
        ...files,
        'run.sh': starter('$(dirname "$0")/dist/script.mjs'),
        'notes.yaml': { ...built, command: 'sh', args: ['{{driverDir}}/run.sh'] },
      });
      behave('call: () => words(30)');
      configure({ gate: { prepare: 'true' } });
      expect(await against()).toMatchObject({ code: 3, said: expect.stringContaining('stale build') });
      configure({ gate: { prepare: 'cp script.mjs dist' } });
      expect((await against()).code).toBe(1);
    });

    it('refuses a committed build that did not change with its source', async () => {
      const { against, behave, write } = await repository(files);
      behave('call: () => words(30)');
      expect(await against()).toMatchObject({ code: 3, said: expect.stringContaining('stale build') });
      write('dist/script.mjs', scriptOf('call: () => words(30)'));
      expect((await against()).code).toBe(1);
    });
  });

  it('accepts growth and a removed tool, and neither a failure nor a budget', async () => {
    const { against, behave, configure, toolmeter } = await repository({
      'script.mjs': scriptOf("tools: [tool('read'), tool('more')], call: () => words(10)"),
    });
    behave("tools: [tool('read')], call: () => words(30)");
    const { stdout } = await toolmeter(['gate', '--against', 'main']);
    expect(stdout).toMatch(/no longer lists more[^]*--accept.*tokens-accepted/);
    expect(stdout).not.toMatch(/update/);
    expect(await against('--accept')).toMatchObject({
      code: 0,
      said: expect.stringContaining('Accepted: The task grew'),
    });
    configure({ gate: { budgets: { largestReply: 100 } } });
    expect((await toolmeter(['gate', '--against', 'main', '--accept'])).stdout).toMatch(/gate: regression[^]*raise it/);
    configure({});
    behave('call: () => { throw new Error("broken"); }');
    expect((await against('--accept')).code).toBe(1);
  });

  it.each([
    ['HEAD^1', {}],
    ['main', { GITHUB_BASE_REF: 'main' }],
  ])('finds %s in a shallow clone of a merge, after the base has moved on', async (ref, env) => {
    const { git, commit, behave, dir } = await repository();
    await git('checkout', '-b', 'change');
    behave('call: () => words(20)');
    await commit();
    await git('checkout', '-b', 'merged', 'main');
    await git('merge', '--no-ff', 'change', '--message=merge');
    await git('checkout', 'main');
    behave('call: () => words(50)');
    await commit();
    const clone = workspace();
    await git('clone', '--depth=1', '--branch=merged', `file://${dir}`, clone.dir);
    const { stdout } = await clone.toolmeter(['gate', '--json', '--against', ref], {
      GITHUB_SHA: undefined,
      GITHUB_EVENT_NAME: undefined,
      ...env,
    });
    expect(JSON.parse(stdout).causes).toMatchObject([{ tokens: 60 }]);
  });

  it('cannot compare a built site that the commit lacks, until it is built there', async () => {
    const { against, configure } = await repository({
      '.gitignore': 'reports\ndist\n',
      'dist/index.html': '<h1>Notes</h1>',
      'read.yaml': { site: { dir: 'dist' }, ...CALL },
    });
    expect(await against()).toMatchObject({
      code: 3,
      said: expect.stringContaining("site's folder is not in the commit"),
    });
    configure({ gate: { prepare: 'mkdir dist && echo Notes >dist/index.html' } });
    expect(await against()).toMatchObject({ code: 0, findings: [] });
  });

  it("gives the checkout's paths the cost of the working tree's", async () => {
    const list = 'export default { call: () => Array(40).fill(process.cwd() + "/a.txt").join("\\n") };';
    const { against } = await repository({ 'notes.yaml': { ...NOTES_DRIVER, cwd: '.' }, 'script.mjs': list });
    expect(await against()).toMatchObject({ code: 0, findings: [], moved: [] });
  });

  it('does not pass on a budget when the commit cannot start', async () => {
    const { against, behave, configure } = await repository({ 'script.mjs': 'import "not-built";' });
    behave('call: () => "milk"');
    configure({ gate: { budgets: { upfront: 5000 } } });
    expect(await against()).toMatchObject({ code: 3, kinds: ['cannot-compare'] });
  });

  it('compares the definitions when a new step calls a new tool', async () => {
    const { against, behave, write } = await repository();
    behave("tools: [tool('read', { description: 'Reads a note.' }), tool('more')], call: () => words(10)");
    write('read.yaml', { steps: [{ call: { tool: 'more' } }] });
    expect(await against()).toMatchObject({
      code: 1,
      causes: [{ subject: 'more' }],
      said: expect.stringContaining('only the definitions'),
    });
    expect((await against()).cells[0]).not.toHaveProperty('before');
  });

  it('names a missing ref, a failed set-up and a flag that does not fit', async () => {
    const { gate, configure, against, write } = await repository();
    await expect(gate('--against', 'nowhere')).rejects.toThrow('There is no commit "nowhere"');
    await expect(gate('--against', 'main', '--update')).rejects.toThrow('takes no');
    configure({ gate: { prepare: 'echo no compiler; exit 1' } });
    await expect(against()).rejects.toThrow(/gate.prepare failed.*no compiler[^]*--accept/);
    configure({ gate: { prepare: 'test -e new.txt' } });
    write('new.txt', '');
    expect(await against('--accept')).toMatchObject({ code: 0, said: expect.stringContaining('gate.prepare failed') });
  });
});
