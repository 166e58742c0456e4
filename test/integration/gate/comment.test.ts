import { once } from 'node:events';
import { createServer } from 'node:http';
import { json } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { NOTES_DRIVER, notesProject } from '../../support/notes-project.js';

async function pullRequest(from = 'us/notes', status = 200) {
  const comments = Array.from({ length: 100 }, (_, id) => ({ id, body: 'Looks good.', user: { type: 'User' } }));
  const requests: string[] = [];
  const answer = async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, 'http://localhost');
    requests.push(`${request.method} ${pathname} ${request.headers.authorization}`);
    const sent = request.method === 'GET' ? {} : await json(request);
    if (request.method === 'POST') comments.push({ id: comments.length, user: { type: 'Bot' }, ...sent });
    if (request.method === 'PATCH') Object.assign(comments[Number(pathname.split('/').at(-1))]!, sent);
    const start = 100 * (Number(searchParams.get('page')) - 1);
    response.writeHead(status).end(JSON.stringify(comments.slice(start, start + 100)));
  };
  const server = createServer((request, response) => void answer(request, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => void server.close());
  const event = JSON.stringify({ pull_request: { number: 5, head: { repo: { full_name: from } } } });
  const folder = notesProject('call: () => words(10)', { 'event.json': event });
  const env = {
    GITHUB_API_URL: `http://127.0.0.1:${server.address().port}`,
    GITHUB_REPOSITORY: 'us/notes',
    GITHUB_EVENT_PATH: folder.path('event.json'),
    GITHUB_TOKEN: 'a-t0ken',
  };
  await folder.gate('--update');
  const gate = (more = {}) => folder.toolmeter(['gate', '--comment', '--badge', 'badge.json'], { ...env, ...more });
  return { ...folder, gate, comments, requests, ours: () => comments.slice(100).map(({ body }) => body) };
}

it('keeps one comment up to date, with what would save tokens beside a regression, and writes a badge', async () => {
  const { gate, behave, ours, requests, read, write } = await pullRequest();
  await gate();
  expect([ours(), JSON.parse(read('badge.json'))]).toEqual([
    [expect.stringContaining('gate: passed')],
    {
      schemaVersion: 1,
      label: 'toolmeter',
      message: expect.stringMatching(/^\d+ tokens up front$/),
      color: 'brightgreen',
    },
  ]);
  behave('call: () => JSON.stringify({ notes: words(30).split("\\n") }, null, 4)');
  await gate();
  expect(ours()).toEqual([expect.stringMatching(/gate: regression[^]*What would save tokens[^]*White space/)]);
  expect([requests.at(-1), JSON.parse(read('badge.json')).color]).toEqual([
    'PATCH /repos/us/notes/issues/comments/100 Bearer a-t0ken',
    'red',
  ]);
  write('read.yaml', 'steps: [');
  await gate();
  expect([ours(), JSON.parse(read('badge.json')).message]).toEqual([[expect.stringContaining('gate: error')], 'error']);
});

it("edits neither another job's comment nor a stranger's copy of its own", async () => {
  const { gate, ours, comments } = await pullRequest();
  await gate();
  await gate({ GITHUB_JOB: 'other' });
  comments[100]!.user.type = 'User';
  await gate();
  expect(ours()).toHaveLength(3);
});

it('gives each leg of a matrix a comment of its own', async () => {
  const { gate, ours } = await pullRequest();
  for (const leg of ['{"db":15}', '{"db":16}', '{"db":15}']) await gate({ TOOLMETER_MATRIX: leg });
  expect(ours()).toHaveLength(2);
});

it("puts an error in the step summary, which is all that a fork's pull request sees", async () => {
  const { gate, write, read, path } = await pullRequest('them/notes');
  write('read.yaml', 'steps: [');
  expect((await gate({ GITHUB_STEP_SUMMARY: path('step.md') })).code).toBe(2);
  expect(read('step.md')).toMatch(/gate: error[^]*read\.yaml/);
});

it.each([
  ['them/notes', { KEY: '' }, 3, 'KEY has no value. A pull request from a fork gets no secrets'],
  ['them/notes', {}, 3, 'from a fork gets no secrets'],
  ['us/notes', { KEY: '', GITHUB_ACTOR: 'dependabot[bot]' }, 3, 'Dependabot'],
  ['us/notes', { KEY: '' }, 3, 'notSecret'],
  ['us/notes', {}, 2, 'KEY is not set'],
])('from %s, a server without its key (%j) is no regression', async (from, env, code, reason) => {
  const { gate, write, behave } = await pullRequest(from);
  write('notes.yaml', { ...NOTES_DRIVER, env: { KEY: '${KEY}' } });
  behave('start() { process.exit(1); }');
  const ran = await gate({ GITHUB_ACTOR: undefined, ...env });
  expect(ran.code).toBe(code);
  expect(ran.stdout + ran.stderr).toContain(reason);
});

it('does without on a fork, and when GitHub refuses', async () => {
  const [fork, refusing] = [await pullRequest('them/notes'), await pullRequest('us/notes', 403)];
  expect([await fork.gate(), fork.requests]).toMatchObject([
    { code: 0, stderr: expect.stringContaining('from a fork') },
    [],
  ]);
  expect(await refusing.gate()).toMatchObject({ code: 0, stderr: expect.stringContaining('pull-requests: write') });
});
