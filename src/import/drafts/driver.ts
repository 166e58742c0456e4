/** A server's command as a driver file, with its secrets left out. */
import { existsSync } from 'node:fs';
import { basename, isAbsolute, relative, resolve } from 'node:path';
import { Document, isSeq, stringify } from 'yaml';
import { isSetting } from '../../base/secrets/command.js';
import { namedSecret } from '../../base/secrets/mask.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { isAddress } from '../../spec/client-config/load.js';
import type { Program } from '../../spec/target.js';
import { isUnder } from '../../system/paths.js';
import { programIn } from '../../capture/recognise/unknown-tools.js';

const PACKAGE = /^@[\w.-]+\/|^[a-z][\w.-]*@(\d|latest)/;

/** A name that is safe in a file's name and in a host's tool names. */
export function serverName(given: string | undefined, words: string[]): string {
  const [first = ''] = words;
  const fromCommand =
    isAddress(first) && URL.canParse(first)
      ? new URL(first).hostname
      : basename(programIn(words).program).replace(/\.\w+$/, '');
  const names = [basename(given ?? ''), fromCommand].map((name) =>
    name
      .toLowerCase()
      .replace(/[^a-z\d]+/g, '-')
      .slice(0, 40)
      .replace(/^-|-$/g, ''),
  );
  return names.find(Boolean) ?? 'server';
}

/** Adds the secrets in a command and in its variables. */
export function findSecrets({ words, env, cwd = '' }: Program, secrets: Secrets): void {
  for (const [name, value] of Object.entries(env))
    if (!isSetting(name, value))
      secrets.declare({ ...namedSecret(name, value), isWord: /^[A-Za-z]{1,12}$/.test(value) });
  secrets.findInCommand(words, (word) => PACKAGE.test(word) || existsSync(resolve(cwd, word)));
}

/** `dir` is where the file goes. Paths inside the project are relative, so that the file works in any checkout. */
export function driverYaml(
  name: string,
  { words, env, cwd = '' }: Program,
  dir: string,
  secrets: Secrets,
  { transport, typed }: { transport: 'mcp' | 'cli'; typed?: string } = { transport: 'mcp' },
): string {
  const fromFile = (path: string): string => relative(dir, resolve(cwd, path)) || '.';
  const written = (word: string, index = 1): string => {
    const isOwnFile = isAbsolute(word) ? isUnder(word, cwd) : index === 0 && word.includes('/');
    if (isOwnFile && isUnder(dir, cwd)) return `{{driverDir}}/${fromFile(word)}`;
    return secrets.maskForDraft(word.replace(/\$\{[A-Za-z_]\w*\}/g, '$$$&'));
  };
  const [command, ...args] = words.map(written);
  const variables = Object.entries(env).map(([key, value]) => [
    key,
    isSetting(key, value) ? written(value) : `\${${key}}`,
  ]);
  const document = new Document({
    format: 1,
    name,
    transport,
    command,
    args: args.length > 0 ? args : undefined,
    typed,
    cwd: transport === 'cli' ? undefined : isUnder(dir, cwd) ? fromFile(cwd) : cwd,
    env: variables.length > 0 ? Object.fromEntries(variables) : undefined,
  });
  const list = document.get('args');
  if (isSeq(list)) list.flow = true;
  document.commentBefore =
    ' The tool gets only basic variables such as PATH and HOME, and those under "env".\n' +
    ' ${NAME} is read from the environment, and kept out of every report.';
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

export function remoteDriverYaml(name: string, url: string, secrets: Secrets): string {
  return `${stringify({ format: 1, name, transport: 'mcp', url: secrets.maskForDraft(url) }, { lineWidth: 0 })}# If the server asks for a sign-in, toolmeter starts one in a terminal. CI has no terminal, and needs one of these:
# oauth: { clientId: "\${CLIENT_ID}", clientSecret: "\${CLIENT_SECRET}" }
# headers: { Authorization: "Bearer \${TOKEN}" }
`;
}
