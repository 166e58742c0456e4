/** The script through which every tool starts the browser, and what that script notes for the harness. */
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shellWord } from '../base/shell-words.js';
import { browserFlags } from './browser.js';
import { MARK_VARIABLE } from './processes.js';

export interface BrowserAccess {
  executable: string;
  /** The only hosts that the browser can reach. */
  hosts: string[];
}

/** While the harness watches, the browser also opens a DevTools port, unless the tool has asked for one. */
export function launchScript(path: string, { executable, hosts }: BrowserAccess, mark: string): string {
  const note = (ending: string): string => shellWord(`${path}.${ending}`);
  // Chromium overwrites its environment, so its mark is an argument.
  const flags = [...browserFlags(hosts), `--${MARK_VARIABLE}=${mark}`].map(shellWord).join(' ');
  return `#!/bin/sh
echo $$ > ${note('pid')}
tm_profile= tm_port=0
for tm_word; do
  case $tm_word in
    --user-data-dir=*) tm_profile=\${tm_word#*=} ;;
    --remote-debugging-port=*) tm_port=\${tm_word#*=} ;;
  esac
done
if [ -e ${note('watched')} ] && [ -n "$tm_profile" ]; then
  case $tm_profile in /*) ;; *) tm_profile=$PWD/$tm_profile ;; esac
  [ ! -e "$tm_profile/DevToolsActivePort" ] || rm "$tm_profile/DevToolsActivePort"
  printf '%s\\n' "$tm_port" "$tm_profile" > ${note('launch')}
  set -- "$@" --remote-debugging-port="$tm_port"
fi
exec ${shellWord(executable)} "$@" ${flags}
`;
}

export function watchLaunches(script: string, isWatching: boolean): void {
  if (isWatching) writeFileSync(`${script}.watched`, '');
  else rmSync(`${script}.watched`, { force: true });
}

function linesIn(path: string): string[] {
  return existsSync(path) ? readFileSync(path, 'utf8').split('\n') : [];
}

/** The DevTools address of a browser that has started since the last call, once it listens. */
export async function newDevToolsAddress(script: string): Promise<string | undefined> {
  const [asked, profile] = linesIn(`${script}.launch`);
  if (!profile) return undefined;
  const [port, path] = linesIn(join(profile, 'DevToolsActivePort'));
  // Chromium writes that file only for a port of its own choice.
  const address =
    asked === '0'
      ? path && `ws://127.0.0.1:${port}${path}`
      : await fetch(`http://127.0.0.1:${asked}/json/version`, { signal: AbortSignal.timeout(1000) })
          .then((response) => response.json() as Promise<{ webSocketDebuggerUrl?: string }>)
          .then(({ webSocketDebuggerUrl }) => webSocketDebuggerUrl)
          .catch(() => undefined);
  if (address) rmSync(`${script}.launch`, { force: true });
  return address || undefined;
}
