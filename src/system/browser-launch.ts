/** The script through which every tool starts the browser. */
import { shellWord } from '../base/shell-words.js';
import { browserFlags } from './browser.js';
import { shippedPath } from './paths.js';
import { MARK_VARIABLE } from './processes.js';

export interface BrowserAccess {
  executable: string;
  /** The only hosts that the browser can reach. */
  hosts: string[];
}

/** Where the harness listens while it watches the browsers that a script starts. */
export function watchSocketOf(script: string): string {
  return `${script}.watch`;
}

/** While the harness watches, the browser starts under browser-relay.ts. A start with no profile only asks for a version. */
export function launchScript(path: string, { executable, hosts }: BrowserAccess, mark: string): string {
  // Chromium overwrites its environment, so its mark is an argument.
  const flags = [...browserFlags(hosts), `--${MARK_VARIABLE}=${mark}`].map(shellWord).join(' ');
  const browser = `${shellWord(executable)} "$@" ${flags}`;
  const socket = shellWord(watchSocketOf(path));
  const relay = [process.execPath, shippedPath('dist', 'system', 'browser-relay.js')].map(shellWord).join(' ');
  return `#!/bin/sh
echo $$ > ${shellWord(`${path}.pid`)}
case "$*" in *--user-data-dir=*)
  # Node reads those certificates at every start, and the browser does not use them.
  unset NODE_EXTRA_CA_CERTS
  [ ! -S ${socket} ] || exec ${relay} ${socket} ${browser}
esac
exec ${browser}
`;
}
