/** One running tool, behind one interface for MCP and the command line. */
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Call, Content, Request, Upfront } from '../../recording/call.js';
import type { Driver } from '../../spec/driver/driver.js';
import type { CallTemplate } from '../../spec/driver/schema.js';
import { asText, render, renderTexts, type Values } from '../../spec/driver/template.js';
import { VIEWPORT } from '../../system/browser.js';
import type { Sandbox } from '../../system/sandbox.js';

/** Past this a reply is no longer something that any model could be sent. */
export const MAX_REPLY_BYTES = 16 * 2 ** 20;
export const DEFAULT_TIMEOUT_SECONDS = 30;

export type Reply = Pick<Call, 'reply' | 'structured' | 'isError'>;

export interface PreparedCall {
  request: Request;
  /** Throws when the tool hangs, dies or breaks its protocol. An error that the tool reports is a reply. */
  send: () => Promise<Reply>;
}

export interface Connection {
  upfront: Upfront;
  /** The version that a server gives for itself. */
  version?: string;
  prepare(call: CallTemplate, values: Values): PreparedCall;
  /** Lets go of the tool. Its processes end with the sandbox. */
  close(): Promise<void>;
}

export interface Launch {
  driver: Driver;
  sandbox: Sandbox;
  /** Flags that the scenario's verbs need. */
  flags: string[];
  /** For the driver file's placeholders. */
  values: Values;
  env: Record<string, string>;
  timeoutMs: number;
  signal: AbortSignal;
}

export function textContent(text: string): Content[] {
  return text ? [{ type: 'text', text }] : [];
}

/** Writes the driver's files into the sandbox, and works out its placeholders and environment. */
export function prepareLaunch(given: Omit<Launch, 'env'>): Launch {
  const { driver, sandbox } = given;
  const values: Values = {
    node: process.execPath,
    platform: `${process.platform}-${process.arch}`,
    package: driver.packageDir,
    browser: sandbox.browser,
    private: sandbox.privateDir,
    dir: sandbox.workDir,
    ...VIEWPORT,
    ...given.values,
  };
  const place = (name: string): string => {
    const path = join(sandbox.privateDir, name);
    if (!path.startsWith(`${sandbox.privateDir}/`))
      throw new Error(`the driver's file "${name}" is outside {{private}}.`);
    mkdirSync(dirname(path), { recursive: true });
    return path;
  };
  const { files = {}, links = {}, env = {} } = driver.settings;
  for (const [name, content] of Object.entries(files)) writeFileSync(place(name), asText(render(content, values)));
  for (const [name, target] of Object.entries(renderTexts(links, values))) symlinkSync(target, place(name));
  return { ...given, values, env: sandbox.environment(renderTexts(env, values)) };
}
