/** A pass means that the job was done, with every real tool. */
import { describe, expect, it } from 'vitest';
import { driversUnderTest, tagsFor } from '../../support/drivers.js';
import { html } from '../../support/fakes.js';
import { workspace } from '../../support/workspace.js';

const click = (name: string) => ({ click: { role: 'button', name } });
const PAGE = html(`<input aria-label="Note" oninput="onbeforeunload = (event) => event.preventDefault()">
<button onclick="alert('Hi'); out.textContent = 'Greeted'">Greet</button><button>Nothing</button>
<button onclick="fetch('/star', { method: 'POST' }).then(({ status }) => out.textContent = 'Got ' + status, () => out.textContent = 'Got no answer')">Star</button>
<p id=out></p>`);
const TYPED = { fill: { role: 'textbox', name: 'Note', value: 'half done' } };
const STEPS = {
  alert: [click('Greet'), { dialog: { accept: true } }, { see: 'Greeted' }],
  leave: [TYPED, click('Nothing'), { goto: '/next.html' }, { see: 'All notes' }],
  typed: [TYPED, click('Nothing'), { see: 'half done' }],
  mock: [{ route: { url: '**/star', status: 500, body: 'no' } }, click('Star'), { see: 'Got' }],
};
/** These cannot answer a POST with a status of their choice. */
const WITHOUT_MOCK = ['chrome-devtools-mcp', 'agent-browser', 'browser-cli'];

for (const { name, absent } of await driversUnderTest()) {
  describe.skipIf(absent)(`with ${name}`, { tags: tagsFor(name) }, () => {
    it.skipIf(name === 'playwright-mcp-http')('gets past dialogs, and passes only what it really did', async () => {
      const scenarios = Object.entries(STEPS).map(([id, steps]) => [
        `${id}.yaml`,
        { site: { dir: '.' }, wait: 1, steps: [{ goto: '/page.html' }, ...steps] },
      ]);
      const user = workspace({ 'page.html': PAGE, 'next.html': html('All notes'), ...Object.fromEntries(scenarios) });
      const files = Object.keys(STEPS).map((id) => `${id}.yaml`);
      const { results } = await user.bench([...files, '--driver', name, '--timeout', '90', '--jobs', '2']);
      expect(
        results.map(({ status }) => status),
        results.map(({ reason }) => reason).join('\n'),
      ).toEqual(['passed', 'passed', 'failed', WITHOUT_MOCK.includes(name) ? 'unsupported' : 'passed']);
    });
  });
}

// That is why a shipped CLI runs in one host's shell only. A driver that extends it runs in each.
for (const { name, absent, settings } of await driversUnderTest()) {
  it.skipIf(absent || settings.transport !== 'cli')(
    `${name} prints the same in every host`,
    { tags: ['tools'] },
    async () => {
      const user = workspace({ 'own.yaml': { name: 'own', extends: name } });
      const hosts = ['claude-code', 'codex', 'gemini-cli', 'opencode', 'pi'].map((host) => `--host=${host}`);
      const { results, trials } = await user.bench([
        'screenshot',
        '--driver=own.yaml',
        '--timeout=90',
        '--jobs=2',
        ...hosts,
      ]);
      expect(trials.map(({ status }) => status)).toEqual(hosts.map(() => 'passed'));
      expect(results[0]?.warningCodes).toEqual([]);
    },
  );
}
