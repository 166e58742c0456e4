/** Each check passes what is right and fails what is wrong. A fake tool makes both on demand. */
import { PNG } from 'pngjs';
import { describe, expect, it } from 'vitest';
import { call, fakeDriver } from '../../support/fakes.js';
import { workspace } from '../../support/workspace.js';

const picture = (width: number, height: number) => ({
  type: 'image',
  mimeType: 'image/png',
  data: PNG.sync.write(new PNG({ width, height })).toString('base64'),
});
const answering = (...content: object[]) => ({ tool: 'result', args: { result: { content } } });

/** The outcome of the same steps under each check. */
async function outcomes(steps: object[], checks: object[], driver = {}, files = {}) {
  const scenarios = checks.map((check, n) => [`s/${n}.yaml`, { site: { dir: '../site' }, steps, verify: [check] }]);
  const folder = workspace({ ...Object.fromEntries(scenarios), 'site/a': '', 'd.yaml': fakeDriver(driver), ...files });
  const { results } = await folder.bench(['s', '--driver', 'd.yaml', '--jobs', '4']);
  return results.map(({ status, reason }) => reason?.replace(/^.*check failed: /, '') ?? status);
}

it('file.contains reads the file', async () => {
  const checks = ['milk', 'eggs'].map((contains) => ({ file: { path: '*.md', contains } }));
  expect(await outcomes([call('append', { path: 'a.md', value: 'buy milk' })], checks)).toEqual([
    'passed',
    '*.md does not contain "eggs".',
  ]);
});

it('screenshot holds the last picture to its width and its height', async () => {
  const sizes = [{ width: 40, height: 30 }, { width: 41 }, { height: 31 }];
  const verbs = { screenshot: answering(picture(40, 30)) };
  expect(
    await outcomes(
      [{ screenshot: {} }],
      sizes.map((screenshot) => ({ screenshot })),
      { verbs },
    ),
  ).toEqual(['passed', 'the screenshot is 40×30, not 41×30.', 'the screenshot is 40×30, not 40×31.']);
});

it('screenshotWidths needs a picture of every width', async () => {
  const checks = [{ screenshotWidths: [20, 40] }, { screenshotWidths: [20, 60] }];
  const verbs = { responsive: answering(picture(20, 9), picture(40, 9)) };
  expect(await outcomes([{ responsive: {} }], checks, { verbs })).toEqual([
    'passed',
    'no screenshot is 60 wide. Their widths: 20, 40.',
  ]);
});

describe('requested', () => {
  const post = { tool: 'post', args: { url: '{{origin}}/a', body: 'name=Ada&note=tea+for+two', cookie: 'id=7' } };
  it.each([
    ['fields', { name: 'Ada' }, { name: 'Ad' }],
    ['contains', 'for two', 'for three'],
    ['cookie', 'id', 'i'],
    ['cookie', 'id=7', 'id=8'],
  ])('holds the request to its %s: %j', async (key, right, wrong) => {
    const checks = [right, wrong].map((value) => ({ requested: { request: 'POST /a', [key]: value } }));
    expect(await outcomes([call('post')], checks, { verbs: { post } })).toEqual([
      'passed',
      expect.stringContaining('the server never saw POST /a with'),
    ]);
  });
});

it.each(['by its path', 'through a symbolic link'])(
  "a reply cannot link to a file outside the trial's folder %s",
  async (way) => {
    const folder = workspace({
      'private.txt': '- text: not for the model',
      'site/a': '',
      's.yaml': { site: { dir: 'site' }, steps: [{ snapshot: {} }] },
    });
    const outside = folder.path('private.txt');
    const [path, links] = way === 'by its path' ? [outside, {}] : ['../p/page', { page: outside }];
    folder.write(
      'd.yaml',
      fakeDriver({ links, verbs: { snapshot: { tool: 'echo', args: { value: `See [${path}]` } } } }),
    );
    const { results } = await folder.bench(['s.yaml', '--driver', 'd.yaml']);
    expect(results[0]?.reason).toContain("is outside the trial's folder");
    expect(folder.read('run/recording.jsonl')).not.toContain('not for the model');
  },
);

it('a trial with a secret keeps the size of its pictures, and not their pixels', async () => {
  const shot = picture(64, 33);
  const steps = [call('echo', { value: '${PASS}' }), call('result', { result: { content: [shot] } })];
  const run = async (notSecret: string[]) => {
    const folder = workspace({ 's.yaml': { notSecret, steps }, 'd.yaml': fakeDriver() });
    const { results } = await folder.bench(['s.yaml', '--driver', 'd.yaml'], { PASS: 'hunter2-hunter2' });
    return [results[0]?.tokens.images, folder.read('run/report.html').includes(`base64,${shot.data}`)];
  };
  expect([await run([]), await run(['PASS'])]).toEqual([
    [5, false],
    [5, true],
  ]);
});
