/** Starts the user's own host on one task, with their environment, so that it finds their sign-in by itself. */
import { copyFileSync, mkdirSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { execa, type ResultPromise } from 'execa';
import { shellWord } from '../../../base/shell-words.js';
import { filledData } from '../../../base/text.js';
import type { LiveLaunch } from '../../../spec/catalog/launch.js';
import type { Model } from '../../../spec/catalog/model.js';
import { findProgram } from '../../../system/programs.js';
import type { Sandbox } from '../../../system/sandbox.js';
import { binFolder, writeFile, writeSkill } from '../../hosts/files.js';
import type { Session } from '../../session.js';
import type { Relay } from './relay.js';

const PIPES = { buffer: false, reject: false, detached: true, extendEnv: false } as const;

export interface UsersHost {
  id: string;
  launch: LiveLaunch;
  /** The path of its program. */
  program: string;
  version: string;
  model: Model;
  /** The model, as the user wrote it. */
  modelName: string;
  baseUrl?: string;
  env: NodeJS.ProcessEnv;
  /** The files and variables of the user's own that the host reads whatever it is told. */
  ownSettings: string[];
}

export interface Limits {
  turns: number;
  seconds: number;
  usd: number;
}

/** Hosts join a server's name and a tool's with an underscore. */
export function serverNameOf(driver: string): string {
  return driver.replace(/[^a-z\d-]/gi, '-');
}

/** A skill may link to the pages beside it. */
function copyPagesBeside(file: string, to: string): void {
  if (basename(file) !== 'SKILL.md') return;
  const pages = readdirSync(dirname(file), { recursive: true, encoding: 'utf8' });
  for (const page of pages.filter(
    (each) => each.endsWith('.md') && !/(^|\/)(\.|node_modules\/|SKILL\.md$)/.test(each),
  )) {
    mkdirSync(dirname(join(to, page)), { recursive: true });
    copyFileSync(join(dirname(file), page), join(to, page));
  }
}

/** Only the agent's shell gets the stub. The host may need the real program of that name, such as git. */
function writeShellFiles(sandbox: Sandbox, env: NodeJS.ProcessEnv): Record<'path' | 'shellFile' | 'shell', string> {
  const line = `export PATH=${shellWord(binFolder(sandbox))}:"$PATH"\n`;
  const shellFile = join(sandbox.root, 'shell', 'variables');
  const shell = join(sandbox.root, 'shell', 'bash');
  writeFile(shellFile, line);
  writeFile(shell, `#!/bin/sh\n${line}exec ${shellWord(findProgram('bash', env) ?? '/bin/sh')} "$@"\n`, 0o755);
  return { path: JSON.stringify(`${binFolder(sandbox)}:${env.PATH ?? ''}`), shellFile, shell };
}

/** Puts the tool where the host finds it, and returns the words that name it in the task. */
export function offerTool(
  { compiled: { target }, driver, connection, options: { sandbox } }: Session,
  relay: Relay,
  { launch }: UsersHost,
): { server?: string; program?: string; phrase: string } {
  const server = serverNameOf(driver.name);
  if (target.transport === 'mcp') {
    relay.writeStub(join(sandbox.root, 'server'), 'mcp');
    return { server, phrase: `the MCP server ${server}` };
  }
  const program = target.alias?.name ?? server;
  relay.writeStub(join(binFolder(sandbox), program), 'cli', program);
  if (connection.upfront.instructions.trim()) {
    const folder = writeSkill(sandbox, launch.skillFolder, { server, upfront: connection.upfront });
    for (const file of target.skills) copyPagesBeside(file, folder);
  }
  return { program, phrase: `the command ${driver.settings.typed ?? program}` };
}

export function startUsersHost(
  { launch, program, model, modelName, baseUrl, env }: UsersHost,
  tool: { server?: string; program?: string },
  task: string,
  limits: Limits,
  sandbox: Sandbox,
): ResultPromise<typeof PIPES> {
  const [named] = modelName.includes('/') ? modelName.split('/') : [];
  const values = {
    ...writeShellFiles(sandbox, env),
    model: modelName,
    provider: named ?? model.provider,
    providersModel: named ? modelName : `${model.provider}/${modelName}`,
    server: tool.server ?? 'none',
    program: tool.program ?? 'none',
    stub: join(sandbox.root, 'server'),
    root: sandbox.root,
    turns: String(limits.turns),
    usd: String(limits.usd),
    url: baseUrl?.replace(/(\/v1)?\/*$/, '') ?? '',
  };
  const parts = [launch, ...(tool.server ? [launch.withServer] : []), ...(baseUrl ? [launch.withBaseUrl] : [])];
  const filled = parts.map(({ args, env: own, config }) => filledData({ args, own, config }, values));
  const tables = { '{config}': JSON.stringify(Object.assign({}, ...filled.map(({ config }) => config))) };
  const own = Object.fromEntries(filled.flatMap((part) => Object.entries(filledData(part.own, {}, tables))));
  return execa(
    program,
    filled.flatMap(({ args }) => filledData(args, {}, tables)),
    {
      ...PIPES,
      cwd: sandbox.workDir,
      env: { ...env, ...own, PWD: sandbox.workDir, TMPDIR: join(sandbox.root, 't'), ...sandbox.markVariable },
      // Every user of a machine can read a program's arguments, and a task may hold a password.
      input: task,
    },
  );
}
