import escapeRegExp from 'escape-string-regexp';

/** `*` matches within one part of a path, and `**` across parts. */
export function globPattern(glob: string): RegExp {
  const wildcards: Record<string, string> = { '**/': '(.*/)?', '**': '.*', '*': '[^/]*' };
  const source = glob
    .replace(/^\.\//, '')
    .replace(/\*\*\/?|\*|[^*]+/g, (token) =>
      token.startsWith('*') ? (wildcards[token] as string) : escapeRegExp(token),
    );
  return new RegExp(`^${source.normalize('NFC')}$`);
}
