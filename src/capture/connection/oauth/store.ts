/** What a sign-in gave, in a file for each server, outside every project. */
import { createHash } from 'node:crypto';
import { chmodSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { StoredOAuthClientInformation, StoredOAuthTokens } from '@modelcontextprotocol/client';
import { jsonIn, objectIn } from '../../../base/json.js';
import { writeAtomically, writing } from '../../../system/files.js';

export interface SignIn {
  client?: StoredOAuthClientInformation;
  tokens?: StoredOAuthTokens;
}

/** The name is a hash, since an address may hold a key. */
export function fileFor(server: string, env: NodeJS.ProcessEnv): string {
  const state = env.XDG_STATE_HOME || join(env.HOME || homedir(), '.local', 'state');
  return join(state, 'toolmeter', 'oauth', `${createHash('sha256').update(server).digest('hex')}.json`);
}

/** A file that cannot be read is no sign-in, and the next one replaces it. */
export function readSignIn(file: string): SignIn {
  const { format, ...signIn } = objectIn(existsSync(file) && jsonIn(readFileSync(file, 'utf8')));
  return format === 1 ? signIn : {};
}

export function writeSignIn(file: string, signIn: SignIn): void {
  writing(file, () => {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    // The new file takes the mode of the one that it replaces.
    writeFileSync(file, '', { flag: 'a', mode: 0o600 });
    chmodSync(file, 0o600);
  });
  writeAtomically({ [file]: `${JSON.stringify({ format: 1, ...signIn })}\n` });
}
