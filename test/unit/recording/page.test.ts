import fc from 'fast-check';
import { expect, it } from 'vitest';
import { parseSnapshot } from '../../../src/recording/reply/page.js';
import { splitParts } from '../../../src/recording/reply/parts.js';
import { showsText } from '../../../src/recording/reply/search.js';
import { findTarget } from '../../../src/recording/reply/target.js';
import { PageTree } from '../../../src/recording/reply/tree.js';
import { loadDrivers } from '../../../src/spec/driver/load.js';
import { testContext } from '../../support/context.js';

const [driver] = await loadDrivers(['playwright-mcp'], '.', testContext({}));
const { parts, page } = driver!.syntax;
const nodesOf = (text: string) => parseSnapshot(text, page!).nodes;
const awkward = fc.string({
  minLength: 1,
  unit: fc.constantFrom('"', "'", ': ', ' #', '\\', '[ref=e9]', '- ', '한', 'a', '/', '\u0001'),
});

it('reads back any name, and takes the ref from outside it', () => {
  fc.assert(
    fc.property(awkward, awkward, fc.boolean(), (name, text, quoted) => {
      const key = `button ${JSON.stringify(name)} [active] [ref=f2e7] [cursor=pointer]`;
      const line = `  - ${quoted ? `'${key.replaceAll("'", "''")}'` : key}: ${JSON.stringify(text)}`;
      expect(nodesOf(line)).toEqual([{ role: 'button', name, text, ref: 'f2e7', depth: 2 }]);
    }),
    { seed: 5, numRuns: 300 },
  );
});

it('splits any reply into segments that join to the whole', () => {
  const lines = fc.array(
    fc.oneof(fc.constantFrom('### Page', '### Snapshot', '### Events', '### Result', ''), fc.string()),
  );
  fc.assert(
    fc.property(lines, (all) => {
      const segments = splitParts(all.join('\n'), { verb: 'goto', request: { type: 'shell', command: '' } }, parts);
      expect(segments.map(({ text }) => text).join('')).toBe(all.join('\n'));
    }),
    { seed: 6 },
  );
});

it('matches names exactly, in any Unicode form, and takes a left-out name from the content', () => {
  const nodes = nodesOf(
    `- button "Sign in now" [ref=e1]\n- button "${'Café'.normalize('NFD')}" [ref=e2]\n- link [ref=e3]:\n  - text: Read\n  - img "more" [ref=e4]\n- text: after`,
  );
  const find = (role: string, name: string) => findTarget(new PageTree(nodes), { role, name }).map((at) => nodes[at]);
  expect(find('button', 'Sign in')).toEqual([]);
  expect(find('button', 'Café')[0]?.ref).toBe('e2');
  expect(find('link', 'Read more')[0]?.ref).toBe('e3');
});

it("sees the page's text across its markup, and not addresses, roles or refs", () => {
  const nodes = nodesOf(
    '- paragraph [ref=e1]:\n  - strong [ref=e2]: "1"\n  - text: item left\n- link "Help" [ref=e3]:\n  - /url: /welcome',
  );
  expect(['1 item left', 'welcome', 'paragraph', 'e3', '1item  x'].map((text) => showsText(nodes, text))).toEqual([
    true,
    false,
    false,
    false,
    false,
  ]);
});
