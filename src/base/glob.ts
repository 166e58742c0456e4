/** `*` matches within one part of a path, and `**` across parts. */
export function globPattern(glob: string): RegExp {
  const wildcards: Record<string, string> = { '**/': '(.*/)?', '**': '.*', '*': '[^/]*' };
  const source = glob
    .replace(/^\.\//, '')
    .replace(/\*\*\/?|[\\^$.*+?()[\]{}|]/g, (token) => wildcards[token] ?? `\\${token}`);
  return new RegExp(`^${source.normalize('NFC')}$`);
}
