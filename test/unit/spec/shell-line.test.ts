import { execaSync } from 'execa';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { renderLine, unsafePlaceIn } from '../../../src/spec/driver/template.js';

it('never lets a value become the syntax of a shell', () => {
  const text = fc.string({ unit: fc.constantFrom(...`ab '"\\$\`;|&<>(){}[]*?!#~=%\n\té`.split('')), maxLength: 12 });
  const place = fc.constantFrom('{{v}}', '"{{v}}"', "'{{v}}'", `""{{v}}''`, `''"{{v}}"`);
  const property = fc.property(fc.array(fc.tuple(place, text), { minLength: 20, maxLength: 20 }), (cases) => {
    const lines = cases.map(([where, v]) => renderLine(`printf '<%s>' ${where}`, { v }));
    const { stdout } = execaSync('/bin/sh', ['-c', lines.join('\n')]);
    expect(stdout).toBe(cases.map(([, v]) => `<${v}>`).join(''));
  });
  fc.assert(property, { seed: 25, numRuns: 25 });
});

it.each([
  'a `b {{v}}`',
  'a <<END\n{{v}}',
  'a # {{v}}',
  'a[{{v}}]=1',
  'a "$(b {{v}})"',
  'a $(( {{v}} ))',
  'a ${b:-{{v}}}',
  'a \\{{v}}',
  'a ${{v}}',
])('refuses a value in %j', (line) => expect(unsafePlaceIn(line)).toContain('cannot be quoted safely'));
