import { arch, availableParallelism, cpus, type } from 'node:os';
import type { Header } from '../../recording/format.js';
import { MANIFEST } from '../../system/manifest.js';

/** The part of a header that says when, where and by what a run was made. */
export function provenance(browser?: string): Pick<Header, 'toolmeter' | 'startedAt' | 'machine'> {
  const cpu = `${availableParallelism()} × ${cpus()[0]?.model.trim() ?? 'unknown CPU'}`;
  const extraCertificates = process.env.NODE_EXTRA_CA_CERTS ? true : undefined;
  return {
    toolmeter: MANIFEST.version,
    startedAt: new Date().toISOString(),
    machine: { node: process.versions.node, system: `${type()} ${arch()}`, cpu, browser, extraCertificates },
  };
}
