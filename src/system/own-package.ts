/** toolmeter's own package as a tarball, made from the copy that is running. */
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Context } from './context.js';
import { findPackage } from './package-tree.js';
import { npm } from './packages.js';
import { MANIFEST, shippedPath } from './paths.js';
import { Sandbox } from './sandbox.js';

const TIMEOUT_MS = 120_000;
/** No command needs these, and the tarball is committed. */
const FOR_READING = /^(docs|reports|CHANGELOG)/;

export async function packOwnPackage(context: Context): Promise<Buffer> {
  const sandbox = new Sandbox();
  try {
    const { workDir, privateDir } = sandbox;
    const files = MANIFEST.files.filter((name) => !FOR_READING.test(name));
    for (const name of [...files, 'LICENSE'].filter((each) => existsSync(shippedPath(each))))
      cpSync(shippedPath(name), join(workDir, name), { recursive: true });
    for (const name of MANIFEST.bundleDependencies)
      cpSync(findPackage(shippedPath(), name) ?? name, join(workDir, 'node_modules', name), { recursive: true });
    // npm runs the script that builds even when it is told not to, and an installed copy has no sources.
    writeFileSync(join(workDir, 'package.json'), JSON.stringify({ ...MANIFEST, files, scripts: undefined }, null, 2));
    const name = await npm(['pack', '--silent', '--pack-destination', privateDir], workDir, context, TIMEOUT_MS);
    return readFileSync(join(privateDir, name.trim()));
  } finally {
    await sandbox.dispose();
  }
}
