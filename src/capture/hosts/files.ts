/** The files that a host finds in its scratch folder: our CLI, a skill, and whatever it is asked to read. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { shellWord } from '../../base/shell-words.js';
import type { Call, ServerDefinitions } from '../../recording/call.js';
import { PROBE_PROGRAM } from '../../recording/host-run.js';
import { skillOf } from '../../recording/skill.js';
import { shippedPath } from '../../system/paths.js';
import type { Sandbox } from '../../system/sandbox.js';
import { type Content, textOf } from '../../wire/message.js';

export const PROBE = shippedPath('assets', 'calibrate', 'probe.js');

/** The folder that comes first in the host's PATH. */
export function binFolder({ root }: Sandbox): string {
  return join(root, 'bin');
}

export function writeFile(path: string, content: string | Buffer, mode?: number): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content, { mode });
}

export function writeProbeProgram(sandbox: Sandbox, socket: string): void {
  const words = [process.execPath, PROBE, socket, 'cli'].map(shellWord);
  writeFile(join(binFolder(sandbox), PROBE_PROGRAM), `#!/bin/sh\nexec ${words.join(' ')}\n`, 0o755);
  // A login shell sets a PATH of its own.
  writeFile(join(sandbox.privateDir, '.profile'), `PATH=${shellWord(binFolder(sandbox))}:$PATH\n`);
}

/** A skill can make a host run commands, by hooks in its front matter or by !`…` in its body, so neither is kept. Returns its folder. */
export function writeSkill({ workDir }: Sandbox, folder: string, { server, upfront }: ServerDefinitions): string {
  const { name, listing, body } = skillOf(upfront.instructions, server);
  const fields = [
    ...(/^name:/m.test(listing) ? [] : [`name: ${name}`]),
    listing,
    ...(/^description:/m.test(listing) ? [] : ['description: A tool.']),
  ];
  writeFile(
    join(workDir, folder, name, 'SKILL.md'),
    `---\n${fields.join('\n')}\n---\n${body.replace(/!(?=`)|(?<=`)!/g, '.')}`,
  );
  return join(workDir, folder, name);
}

export function writeFileToRead({ workDir }: Sandbox, path: string, content: Content[]): void {
  const image = content.find((item) => item.type === 'image');
  writeFile(join(workDir, path), image ? Buffer.from(image.data, 'base64') : textOf(content));
}

/** An image of which only the size is known becomes a blank one. */
export async function withImageData(call: Call): Promise<Call> {
  const reply = call.reply.map(async (item): Promise<Content> => {
    if (item.type !== 'image' || item.data) return item;
    const { PNG } = await import('pngjs');
    const blank = PNG.sync.write(new PNG({ width: item.width, height: item.height }), { filterType: 0 });
    return { ...item, mimeType: 'image/png', data: blank.toString('base64') };
  });
  return { ...call, reply: await Promise.all(reply) };
}
