// Usage: stub.js FOLDER mcp | stub.js FOLDER cli NAME WORD...
// What a host starts in place of the tool. It leaves each request in the folder, and waits for toolmeter's answer.
import { existsSync, fstatSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { buffer } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';

const [folder, kind, ...words] = process.argv.slice(2);

async function ask(json) {
  const path = join(folder, `${Date.now()}-${randomUUID()}.asked`);
  writeFileSync(`${path}.new`, json);
  renameSync(`${path}.new`, path);
  while (!existsSync(`${path}.answer`)) {
    if (!existsSync(folder)) process.exit(1);
    await sleep(10);
  }
  const answer = JSON.parse(readFileSync(`${path}.answer`, 'utf8'));
  rmSync(`${path}.answer`);
  return answer;
}

if (kind === 'cli') {
  const [input, errors] = ['input', 'errors'].map((name) => join(folder, `${randomUUID()}.${name}`));
  // A terminal or a socket is the host's own, and may never end.
  const isGiven = fstatSync(0).isFIFO() || fstatSync(0).isFile();
  writeFileSync(input, isGiven ? await buffer(process.stdin) : '');
  writeFileSync(errors, '');
  const { text, exitCode } = await ask(JSON.stringify({ words, cwd: process.cwd(), input, errors }));
  process.stderr.on('error', () => {}).write(readFileSync(errors));
  // A reader such as `head` may leave early.
  process.stdout.on('error', () => {}).write(text);
  process.exitCode = exitCode;
} else {
  for await (const line of createInterface({ input: process.stdin })) {
    for (const message of line.trim() ? await ask(line) : []) console.log(message);
  }
}
