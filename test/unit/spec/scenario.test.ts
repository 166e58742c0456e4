import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { stringify } from 'yaml';
import { UserError } from '../../../src/base/errors.js';
import { loadScenario, selectScenarios, shippedScenarioFiles } from '../../../src/spec/scenario/load.js';
import { testContext } from '../../support/context.js';
import { workspace } from '../../support/workspace.js';

const folder = workspace();

function load(content: string | Buffer, env = {}) {
  folder.write('s.yaml', content);
  const context = testContext(env);
  return { ...loadScenario(folder.path('s.yaml'), context), secrets: context.secrets.declared };
}

function complaint(content: string | Buffer) {
  try {
    load(content);
  } catch (error) {
    if (error instanceof UserError) return error.message.replaceAll(folder.path('s.yaml'), 's.yaml');
    throw error;
  }
  return 'accepted';
}

const steps = (...lines: string[]) => `site: shop\nsteps:\n${lines.map((line) => `  - ${line}\n`).join('')}`;

describe('a wrong scenario', () => {
  it.each([
    [steps('clik: { role: button }'), 's.yaml:3:5: unknown key "clik". Did you mean "click"?'],
    [steps('click: { role: button, nmae: Go }'), 's.yaml:3:28: unknown key "nmae". Did you mean "name"?'],
    [steps('click: { role: buton }'), 's.yaml:3:20: "buton" is not an ARIA role. Did you mean "button"?'],
    [steps('fill: { role: textbox }'), 's.yaml:3:11: "value" is missing.'],
    [steps('fill: { role: textbox, value: }'), '"value" must be text.'],
    [steps('click: { role: button, nth: first }'), 's.yaml:3:33: "nth" must be a number.'],
    [steps('click: Sign in'), 's.yaml:3:12: "click" must be a mapping'],
    [steps('{ goto: /, see: Hi }'), 'must be exactly one step'],
    [steps('route: { url: **/api }'), 'is an alias of no anchor. If it is text, put it in quotes.'],
    [steps('see: !important'), 's.yaml:3:10: Unresolved tag'],
    [steps('saveState: ../auth.json'), "must stay inside the trial's own folder"],
    [steps('loadState: auth.json'), 's.yaml:3:16: there is no file "auth.json".'],
    [steps('goto: https://example.com/'), 'give a path on the site'],
    [steps('see: ${UNSET}'), 's.yaml:3:10: the environment variable UNSET is not set.'],
    [steps('do: { verb: read, with: { id: 012345 } }'), 's.yaml:3:35: 012345 could be text or the number 12345.'],
    ['site: shopp\nsteps: []', 's.yaml:1:7: "site" must be shop, not "shopp".'],
    ['site: { dri: . }\nsteps: []', 's.yaml:1:9: unknown key "dri". Did you mean "dir"?'],
    ['site: { dir: ./gone }\nsteps: []', 'there is no folder "./gone"'],
    ['site: shop\nsetps: []', 's.yaml:2:1: unknown key "setps". Did you mean "steps"?'],
    ['steps: []\nsteps: []', 's.yaml:2:1: the key "steps" is given twice.'],
    ['steps:\n  - goto: /', 'needs a browser, so the scenario needs a "site".'],
    [
      'site: { url: "http://localhost:1" }\nsteps: []\nverify:\n  - requested: GET /',
      "s.yaml:4:5: this check reads the server's log",
    ],
    ['format: 2\nsteps: []', 's.yaml:1:9: this file has format 2'],
    ['```yaml\nsteps: []\n```', 's.yaml:1:1: this is a markdown fence.'],
    ['name:\u00a0a\nsteps: []', 's.yaml:1:1: this line holds a no-break space.'],
    ['wait: "5"\nsteps: []', 's.yaml:1:7: "wait" must be a number, without quotes.'],
    [
      steps('do: { verb: a, keep: { id: x } }', 'see: "{{idd}}"'),
      's.yaml:4:10: no earlier step keeps "idd". Did you mean "id"?',
    ],
    [
      `${steps('do: { verb: a, keep: { id: x } }')}verify:\n  - notRequested: GET /{{id}}`,
      'a check cannot use the kept value',
    ],
    [steps('fill: { role: textbox, value: ${PASS} }'), 'a value with ${NAME} must be in quotes.'],
    ['steps: [', 's.yaml:1:9: '],
    ['steps: []\n---\nsteps: []', 's.yaml:2:1: '],
    ['', 's.yaml:1:1: "steps" is missing.'],
  ])('%j is told where and what', (content, message) => {
    expect(complaint(content)).toContain(message);
  });

  it('is refused with exit 2 before a browser is even looked for', async () => {
    folder.write('bad.yaml', steps('clik: {}'));
    const { code, stdout, stderr } = await folder.toolmeter(['bench', 'bad.yaml'], { TOOLMETER_BROWSER: '/nowhere' });
    expect([code, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(/^.*bad\.yaml:3:5: unknown key "clik"\. Did you mean "click"\?\n.*clik: \{\}\n.*\^\n$/);
  });

  it('is refused past each limit', () => {
    const bomb = Array.from({ length: 9 }, (_, n) => `a${n + 1}: &a${n + 1} [${`*a${n},`.repeat(9)}]`).join('\n');
    expect(complaint(`a0: &a0 [x]\n${bomb}`)).toContain('aliases cannot be expanded');
    expect(complaint('steps: &loop [*loop]')).toContain('aliases cannot be expanded');
    expect(complaint(`steps: ${'['.repeat(100_000)}`)).toContain('nesting is over the limit of 64');
    expect(complaint('#'.repeat(3_000_000))).toContain('over the limit of 2 MiB');
    expect(complaint(steps(...Array<string>(10_001).fill('goto: /')))).toContain('over the limit of 10000 steps');
    expect(complaint(Buffer.from('task: café\nsteps: []', 'latin1'))).toContain('Save it as UTF-8');
  });
});

describe('a file as people save it', () => {
  const clean = steps('fill: { role: textbox, name: Café, value: x }', 'fill: { role: textbox, name: Café, value: y }');
  const utf16 = Buffer.from(`\ufeff${clean}`, 'utf16le');
  const fill = (value: string) => ({ fill: { value, name: 'Café', role: 'textbox' } });

  it.each([
    ['a byte-order mark', `\ufeff${clean}`],
    ['CRLF', clean.replaceAll('\n', '\r\n')],
    ['UTF-16', utf16],
    ['big-endian UTF-16', Buffer.from(utf16).swap16()],
    ['JSON, with tabs', JSON.stringify({ site: 'shop', steps: [fill('x'), fill('y')] }, null, '\t')],
    ['anchors', steps('fill: &f { role: textbox, name: Café, value: x }', 'fill: { <<: *f, value: y }')],
    ['comments', `# a note\n${clean}# another\n`],
    ['decomposed accents', clean.normalize('NFD')],
  ])('with %s is the same scenario', (_, content) => {
    expect(load(content).outline).toEqual(load(clean).outline);
  });

  it.each(['012345', '1e3', 'No', '2024', 'true', 'null', '1.10', '0x1F', '12345678901234567890'])(
    'keeps %s as typed',
    (word) => {
      const [first, second] = load(
        steps(`fill: &f { role: button, name: ${word}, value: ${word} }`, 'fill: { <<: *f }'),
      ).steps;
      expect([first?.args.value, first?.targets.ref?.name, second?.args.value]).toEqual([word, word, word]);
    },
  );

  it('carries any text to the step unchanged', () => {
    const texts = fc.string({ unit: 'grapheme' }).filter((text) => !text.includes('${'));
    fc.assert(
      fc.property(texts, (value) => {
        expect(
          load(stringify({ site: 'shop', steps: [{ fill: { role: 'textbox', value } }] })).steps[0]?.args.value,
        ).toBe(value);
      }),
      { seed: 1, numRuns: 150 },
    );
  });

  it('meets any damage with a message that has a place, or loads', () => {
    fc.assert(
      fc.property(
        fc.nat(clean.length),
        fc.nat(6),
        fc.string({ unit: fc.constantFrom(...'{}[]:,&*!|>"\'#-? \n\t1a'.split('')) }),
        (at, cut, junk) => {
          expect(complaint(clean.slice(0, at) + junk + clean.slice(at + cut))).toMatch(
            /^(accepted$|s\.yaml:\d+:\d+: \S)/,
          );
        },
      ),
      { seed: 2, numRuns: 400 },
    );
  });
});

describe('the environment', () => {
  it('fills in values, which are secret unless declared otherwise, and keeps them out of the outline', () => {
    const scenario = load(`notSecret: [PORT]\n${steps('see: "${PASS} ${PORT} $${PASS} $5"')}`, {
      PASS: 'hunter2',
      PORT: '80',
    });
    expect(scenario.steps[0]?.args.text).toBe('hunter2 80 ${PASS} $5');
    expect(scenario.secrets).toEqual([{ value: 'hunter2', standIn: '${PASS}' }]);
    expect(scenario.outline.steps.join()).not.toContain('hunter2');
  });
});

describe('choosing scenarios', () => {
  const names = (references: string[], tags: string[] = []) =>
    selectScenarios(references, tags, folder.dir, testContext({})).map(({ name }) => name);

  it('takes the default set, tags, and folders with .yml files', () => {
    folder.write('my tests/a.yml', 'steps: []');
    expect(names([])).toEqual(['screenshot', 'visual-check', 'login', 'route-mock']);
    expect(names([], ['sweep'])).toEqual(['rows-10', 'rows-50', 'rows-250', 'rows-1000']);
    expect(names(['my tests', 'login'])).toEqual(['a', 'login']);
    expect(names([...shippedScenarioFiles().keys()])).toEqual([...shippedScenarioFiles().keys()]);
  });

  it('offers the nearest name or tag', () => {
    expect(() => names(['logn'])).toThrow('Did you mean "login"?');
    expect(() => names([], ['wrok'])).toThrow('Did you mean "work"?');
  });
});
