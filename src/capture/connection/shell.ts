/** A shell in which a driver's program has the name that an agent types. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { lazy } from '../../base/lists.js';
import { shellWord } from '../../base/shell-words.js';
import type { CliTarget } from '../../spec/target.js';
import { findProgram } from '../../system/programs.js';
import type { Sandbox } from '../../system/sandbox.js';

export function shellFor(
  { env, alias = { name: '', words: [] } }: CliTarget,
  sandbox: Sandbox,
): (line: string) => { argv: string[]; env: CliTarget['env'] } {
  const prepared = lazy(() => {
    const around = sandbox.environment(env);
    const folder = join(sandbox.privateDir, 'typed');
    const [command = '', ...args] = alias.words;
    const program = findProgram(command, around);
    mkdirSync(folder, { recursive: true });
    const script = `#!/bin/sh\nexec ${[program ?? '', ...args].map(shellWord).join(' ')} "$@"\n`;
    if (program) writeFileSync(join(folder, alias.name), script, { mode: 0o755 });
    // Hosts use bash where there is one.
    return { shell: findProgram('bash', around) ?? '/bin/sh', PATH: `${folder}${delimiter}${around.PATH ?? ''}` };
  });
  return (line) => ({ argv: [prepared().shell, '-c', line], env: { ...env, PATH: prepared().PATH } });
}
