/** Starts a host with an empty environment and a scratch home. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { stringify as toToml } from 'smol-toml';
import { filled, filledData } from '../../base/text.js';
import type { Model } from '../../spec/catalog/model.js';
import { shippedPath } from '../../system/paths.js';
import type { Sandbox } from '../../system/sandbox.js';
import { freePort, type OutputTail } from '../../system/servers.js';
import { binFolder, PROBE, writeFile } from './files.js';
import type { InstalledHost } from './install.js';

/** Nothing listens on the discard port, so a host that obeys these variables reaches nothing but loopback. */
const NO_NETWORK = { HTTP_PROXY: 'http://127.0.0.1:9', HTTPS_PROXY: 'http://127.0.0.1:9', NO_PROXY: '127.0.0.1' };

const SHELL = ['/bin/bash', '/bin/sh'].find(existsSync) as string;

export interface HostStart {
  model: Model;
  task: string;
  /** The name of the MCP server, if the host gets one. */
  server: string | undefined;
  /** The socket file of the scripted endpoint. */
  socket: string;
}

/** Resolves once the host has been started. `ended` then says how it ended. */
export async function startHost(
  host: InstalledHost,
  { model, task, server, socket }: HostStart,
  sandbox: Sandbox,
  output: OutputTail,
): Promise<{ ended: Promise<string> }> {
  const port = String(await freePort());
  const home = sandbox.privateDir;
  const values = {
    ...host.providers[model.provider],
    provider: model.provider,
    model: model.id,
    dottedModel: model.id.replace(/^(claude-[a-z]+-\d)-(\d)$/, '$1.$2'),
    url: `http://127.0.0.1:${port}`,
    server: server ?? 'none',
    node: process.execPath,
    probe: PROBE,
    cache: host.cache,
    task,
    socket,
    home,
    folder: sandbox.workDir,
  };
  const servers = server ? { [server]: filledData(host.server, values) } : {};
  for (const [name, data] of Object.entries(host.files)) {
    const content = filledData(data, values, { '{servers}': servers });
    writeFile(join(home, name), name.endsWith('.toml') ? toToml(content) : JSON.stringify(content));
  }
  const env = sandbox.environment(
    {
      HOME: home,
      SHELL,
      LANG: 'C.UTF-8',
      PATH: [binFolder(sandbox), ...host.path, '/usr/bin', '/bin'].join(':'),
      ...(!host.isolation && NO_NETWORK),
      ...filledData(host.env, values),
    },
    [],
  );
  const relay = [process.execPath, shippedPath('assets', 'calibrate', 'relay.js'), socket, port];
  const [command = '', ...args] = [
    ...(host.isolation ?? []),
    ...relay,
    ...host.command,
    ...host.args.map((arg) => filled(arg, values)),
  ];
  const options = { cwd: sandbox.workDir, env, extendEnv: false, buffer: false, reject: false, detached: true };
  const child = execa(command, args, { ...options, stdin: 'ignore' });
  output.follow(child.stdout);
  output.follow(child.stderr);
  return { ended: child.then(({ exitCode, signal, code }) => code ?? signal ?? `exit code ${exitCode}`) };
}
