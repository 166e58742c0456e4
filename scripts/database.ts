/** Writes reports/database: psql, a server, and that server through a bridge and through a saver, on a real PostgreSQL. */
import { chownSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { parseArgs } from 'node:util';
import { execa } from 'execa';
import { UserError } from '../src/base/errors.js';
import { shippedPath } from '../src/system/paths.js';
import { findProgram } from '../src/system/programs.js';
import { freePort } from '../src/system/servers.js';
import { runScript } from './run-script.js';

const EXAMPLE = shippedPath('examples', 'database');
/** Debian keeps the server's programs off the PATH. */
const DEBIAN = '/usr/lib/postgresql';
/** PostgreSQL refuses to run as root. */
const NOBODY = process.getuid?.() === 0 ? { uid: 65534, gid: 65534 } : undefined;

await runScript(async () => {
  const { values } = parseArgs({
    options: { saver: { type: 'string', default: 'tooner' }, out: { type: 'string', default: 'reports/database' } },
  });
  const folders = existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : [];
  const port = await freePort();
  const env = { PATH: [process.env.PATH, ...folders].join(delimiter), DATABASE_PORT: String(port) };
  if (!findProgram('initdb', env)) throw new UserError('Install PostgreSQL, from Debian or conda-forge.');

  const dir = mkdtempSync(join(tmpdir(), 'toolmeter-database-'));
  if (NOBODY) chownSync(dir, NOBODY.uid, NOBODY.gid);
  const server = execa({ env, cwd: dir, ...NOBODY });
  try {
    await server`initdb --username shop --auth trust --encoding UTF8 data`;
    await server`pg_ctl start --wait -D data -l log -o ${`-h 127.0.0.1 -p ${port} -k ${dir}`}`;
    const input = readFileSync(join(EXAMPLE, 'shop.sql'));
    await server({ input })`psql -h 127.0.0.1 -p ${port} -U shop -v ON_ERROR_STOP=1 postgres`;
    const toolmeter = (...words: string[]): Promise<unknown> =>
      execa(process.execPath, [shippedPath('dist/cli/bin.js'), ...words], { env, stdio: 'inherit' });
    // The saver is a proxy for servers, so psql has a run of its own.
    const fronts = { psql: [], dbhub: ['--through', 'mcporter', '--through', values.saver] };
    for (const [name, through] of Object.entries(fronts)) {
      const driver = join(EXAMPLE, 'drivers', `${name}.yaml`);
      await toolmeter('bench', join(EXAMPLE, 'scenarios'), '--driver', driver, ...through, '--out', join(dir, name));
    }
    await toolmeter('report', ...Object.keys(fronts).map((name) => join(dir, name)), '--out', values.out);
    return 0;
  } finally {
    await server({ reject: false })`pg_ctl stop -D data -m immediate`;
    rmSync(dir, { recursive: true, force: true });
  }
});
