/** For a test that calls a loader directly. */
export function testContext(env: NodeJS.ProcessEnv = process.env) {
  return { cwd: process.cwd(), env, say() {}, signal: new AbortController().signal, secrets: [] };
}
