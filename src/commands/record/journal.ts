/** The recording of a session through the proxy. Each call is on disk before its reply is passed on. */
import { type ChildProcessByStdio, spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, openSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Readable, Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { UserError } from '../../base/errors.js';
import type { Traffic } from '../../capture/proxy/traffic.js';
import { bareScenario } from '../../capture/source.js';
import { findSecrets, serverName } from '../../import/drafts/driver.js';
import type { Call } from '../../recording/call.js';
import { type Header, RECORDING_FILE } from '../../recording/format.js';
import { RunFolder } from '../../store/folder.js';
import { RecordingWriter } from '../../store/write.js';
import type { Context } from '../../system/context.js';
import { writing } from '../../system/files.js';
import { shippedPath } from '../../system/paths.js';
import { originOf } from '../run/origin.js';
import { DRAFT_FILES, type DraftMessage, SCENARIO } from './drafts.js';
import { serverVariables } from './variables.js';

/** A file with no name, since it holds secrets. What waits for room in a pipe would be lost with the proxy. */
function openSpool(dir: string): number {
  const path = join(dir, 'spool.tmp');
  const spool = openSync(path, 'wx+', 0o600);
  rmSync(path);
  return spool;
}

function headerFor(name: string): Header {
  return {
    kind: 'record',
    ...originOf(),
    observe: 'needed',
    rounds: 1,
    timed: true,
    pricing: { models: [], hosts: [] },
    scenarios: [bareScenario(SCENARIO)],
    drivers: [{ name, label: name, transport: 'mcp', tree: [], syntax: { parts: [] } }],
  };
}

export class Journal {
  readonly dir: string;
  private readonly name: string;
  private readonly writer: RecordingWriter;
  private readonly spool: number;
  private readonly drafter: ChildProcessByStdio<Writable, null, Readable>;
  /** Why the drafts could not be written, if they could not. */
  private readonly drafted: Promise<string | undefined>;
  private savedRevision = -1;

  constructor(
    private readonly traffic: Traffic,
    { words, out, variables }: { words: string[]; out: string; variables: string[] },
    { cwd, env, secrets }: Context,
  ) {
    // A client starts the server for each of its sessions, and none may replace another's files.
    const folder = RunFolder.claimUnused(out, Object.values(DRAFT_FILES));
    this.dir = folder.dir;
    this.name = serverName(traffic.server.name, words);
    const program = { words, cwd, env: serverVariables(env, this.name, variables) };
    findSecrets(program, secrets);
    this.writer = new RecordingWriter(join(this.dir, RECORDING_FILE), headerFor(this.name), secrets);
    this.writer.add(traffic.trial(SCENARIO, this.name));
    this.spool = writing(this.dir, () => openSpool(this.dir));
    // In a process group of its own, it finishes the drafts even when the client kills the proxy.
    this.drafter = spawn(process.execPath, [shippedPath('dist', 'commands', 'record', 'drafter.js')], {
      env,
      detached: true,
      stdio: ['pipe', 'ignore', 'pipe', this.spool],
    }) as Journal['drafter'];
    this.drafter.stdin.on('error', () => {});
    this.drafted = Promise.all([once(this.drafter, 'exit'), text(this.drafter.stderr)]).then(
      ([[code], said]) => (code === 0 ? undefined : said || 'The process that writes the drafts was ended.'),
      String,
    );
    this.tell({ session: { dir: this.dir, claim: folder.unfinished, name: this.name, program } });
  }

  add(call: Call): void {
    this.update();
    this.writer.addCall(call);
    this.tell({ call });
  }

  /** Saves the server's definitions and the session's warnings, if they have changed. */
  update(): void {
    const { traffic } = this;
    if (this.savedRevision === traffic.revision) return;
    this.savedRevision = traffic.revision;
    this.writer.update(traffic.trial(SCENARIO, this.name));
    this.tell({ tools: traffic.tools.current, cut: traffic.cut });
  }

  async end(hasGap: boolean): Promise<void> {
    try {
      this.update();
      this.writer.end(hasGap || this.traffic.cut !== undefined);
    } finally {
      this.drafter.stdin.end();
    }
    const problem = await this.drafted;
    if (problem) throw new UserError(problem);
  }

  private tell(message: DraftMessage): void {
    writing(this.dir, () => appendFileSync(this.spool, `${JSON.stringify(message)}\n`));
    this.drafter.stdin.write('\n');
  }
}
