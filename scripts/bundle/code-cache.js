import { cachedDataVersionTag } from 'node:v8';

export const PRECOMPILED_COMMANDS = ['bench', 'gate'];

/** The tag covers V8's version, its flags and the CPU's features. */
export function codeCacheName() {
  return `precompiled-${process.version}-${process.platform}-${process.arch}-${cachedDataVersionTag()}.bin`;
}
