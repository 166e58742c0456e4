/** Runs a program in a network that has only loopback, where the system allows that. */
import { spawnSync } from 'node:child_process';
import { findProgram } from './programs.js';

/** The words to put before a command. Undefined when this system cannot make such a network. */
export function loopbackOnly(env: NodeJS.ProcessEnv): string[] | undefined {
  // An ordinary user's PATH often lacks the folders in which `ip` is.
  const [unshare, ip] = ['unshare', 'ip'].map((name) => findProgram(name, { PATH: `${env.PATH}:/usr/sbin:/sbin` }));
  if (!unshare || !ip) return undefined;
  const inside = ['--net', '/bin/sh', '-c', '"$0" link set lo up && exec "$@"', ip];
  // Root needs no user namespace, and some containers forbid one.
  const args = [inside, ['--user', '--map-root-user', ...inside]].find(
    (each) => spawnSync(unshare, [...each, '/bin/sh', '-c', ':'], { stdio: 'ignore', env: {} }).status === 0,
  );
  return args && [unshare, ...args];
}
