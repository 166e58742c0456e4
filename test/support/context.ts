/** For a test that calls a loader directly. */
import { Secrets } from '../../src/base/secrets/secrets.js';
export function testContext(env: NodeJS.ProcessEnv = process.env) {
  return { cwd: process.cwd(), env, say() {}, signal: new AbortController().signal, secrets: new Secrets() };
}
