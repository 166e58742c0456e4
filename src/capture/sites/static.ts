import { readFile, realpath, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { lookup } from 'mrmime';
import type { Handler } from './server.js';

async function fileUnder(dir: string, path: string): Promise<string | undefined> {
  try {
    // Real paths, so that a symbolic link cannot lead out of the folder either.
    const [root, file] = await Promise.all([realpath(dir), realpath(join(dir, path))]);
    return file.startsWith(root + sep) && (await stat(file)).isFile() ? file : undefined;
  } catch {
    return undefined;
  }
}

/** Serves from the first folder that has the file. Any method gets it, so that a form can post to a page. */
export function staticSite(dirs: string[]): Handler {
  return async ({ url }) => {
    const path = decodeURIComponent(url.pathname);
    const names = [path, `${path}/index.html`, `${path}.html`].flatMap((name) => [
      name,
      name.normalize('NFC'),
      name.normalize('NFD'),
    ]);
    for (const dir of dirs) {
      for (const name of new Set(names)) {
        const file = await fileUnder(dir, name);
        if (!file) continue;
        if (name.endsWith('/index.html') && !/(\/|\/index\.html)$/.test(path)) {
          return { status: 302, headers: { location: `${url.origin}${url.pathname}/${url.search}` } };
        }
        const type = lookup(file) ?? 'application/octet-stream';
        return {
          headers: { 'content-type': type.startsWith('text/') ? `${type}; charset=utf-8` : type },
          body: await readFile(file),
        };
      }
    }
    // A missing favicon is logged at a moment of the browser's choosing, which would make counts flicker.
    return path === '/favicon.ico'
      ? { status: 204 }
      : { status: 404, headers: { 'content-type': 'text/plain' }, body: 'Not found' };
  };
}
