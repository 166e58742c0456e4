/** Finds which driver's tool a real call went to, and which verb it was. */

import { basename } from 'node:path';
import { matchIn } from '../../base/pattern.js';
import { commandsIn } from '../../base/shell-words.js';
import type { ReplySyntax } from '../../recording/reply/syntax.js';
import { type Content, textOf } from '../../wire/message.js';
import type { Dialect, Form } from './dialect.js';
import type { Attribution, Route } from './route.js';
import { programIn, withoutDriver } from './unknown-tools.js';
import { type Invocation, Match } from './unrender.js';

/** Verbs for calls that stand for none of a driver's own. */
const HOST = 'host';
const UNKNOWN = 'unknown';
const SNAPSHOT_FILE = 'snapshotFile';
const LOOKS = ['snapshot', 'find', 'diff'];
const LONGEST_COMMAND = 20_000;
const REMEMBERED_CALLS = 6;
const REMEMBERED_LINKS = 50;

export interface MatchedCall {
  made: Invocation;
  /** Absent when no verb of the driver has such a call. */
  match?: Pick<Match, 'values' | 'extras'> & { form: Form };
}

export interface Recognised extends Attribution {
  verb: string;
  dialect?: Dialect;
  /** A command line may hold several. */
  actions: MatchedCall[];
}

/** The tool's name or the command, of a real call or of a driver's template. */
function keyOf(call: { name?: string; tool?: string; argv?: string[]; words?: string[] }): string {
  return call.name ?? call.tool ?? (call.argv ?? call.words)?.[0] ?? '';
}

function recordedVerb(verb: string): string {
  return verb === 'findElement' || verb === 'findText' ? 'find' : verb;
}

function invocationsIn(command: string, { programs, forms }: Dialect): Invocation[] {
  if (command.length > LONGEST_COMMAND || !programs.some((program) => command.includes(program))) return [];
  return (commandsIn(command) ?? []).flatMap(({ words, operator }) => {
    const { at, program } = programIn(words);
    if (!programs.includes(program) && !programs.includes(basename(program))) return [];
    // The 2 of `2>&1` is no argument.
    const own = words.slice(at + 1, operator?.startsWith('>') && words.at(-1) === '2' ? -1 : undefined);
    // Options before the command choose things such as a session, and may have values.
    const first = own[0]?.startsWith('-')
      ? own.findIndex((word) => forms.some(({ calls }) => calls[0]?.argv?.[0] === word))
      : 0;
    return [{ words: own.slice(Math.max(0, first)) }];
  });
}

/** By the server's name, or by a line that only this tool writes. A driver that describes no such line is believed. */
function isSameTool({ name, syntax }: Dialect, server: string, reply: string): boolean {
  const signs = syntax.parts.flatMap(({ part, starts, verbs }) => (starts && !verbs && part !== 'other' ? starts : []));
  const [firstWord = name] = name.toLowerCase().split(/\W/);
  return signs.length === 0 || server.toLowerCase().includes(firstWord) || signs.some((sign) => matchIn(reply, sign));
}

export class Recogniser {
  /** In the order of their first call. */
  readonly used: Dialect[] = [];
  /** The rules of every tool used, each for its own calls only. */
  readonly syntax: ReplySyntax = { parts: [{ part: 'snapshot', verbs: [SNAPSHOT_FILE] }] };
  /** The drivers whose tool was surely used. */
  private readonly confirmed = new Set<Dialect>();
  private readonly dialectByServer = new Map<string, Dialect>();
  private recent: Invocation[] = [];
  private links: { file: string; dialect: Dialect; owner: string }[] = [];

  /** `server` is known to be the first driver's. */
  constructor(
    private readonly dialects: Dialect[],
    server?: string,
  ) {
    if (server && dialects[0]) this.dialectByServer.set(server, dialects[0]);
  }

  /** Many servers have another tool's calls, so one that showed no more than that goes by its own name. */
  get names(): string[] {
    const serverOf = (dialect: Dialect): string | undefined =>
      [...this.dialectByServer].find(([, its]) => its === dialect)?.[0];
    return this.used.map((dialect) => (this.confirmed.has(dialect) ? undefined : serverOf(dialect)) ?? dialect.name);
  }

  recognise(asked: Route, reply: Content[]): Recognised {
    const { name, request, server } = asked;
    const [dialect, invocations] = this.invocationsOf(asked);
    if (!dialect) {
      const named = request.type === 'read' ? request.path : request.type === 'shell' ? request.command : '';
      const link = this.links.find(({ file }) => named.includes(file));
      if (link) return { tool: name, owner: link.owner, verb: SNAPSHOT_FILE, dialect: link.dialect, actions: [] };
      return { ...withoutDriver(asked, textOf(reply)), verb: HOST, actions: [] };
    }
    this.adopt(dialect);
    const actions = invocations.map((made) => {
      const match = this.bestMatch(dialect, made);
      this.recent = [...this.recent.slice(1 - REMEMBERED_CALLS), made];
      return { made, match };
    });
    const verbs = actions.map(({ match }) => recordedVerb(match?.form.verb ?? UNKNOWN));
    // Of several commands on one line, a look has the longest reply.
    const look = verbs.findLastIndex((verb) => LOOKS.includes(verb));
    const [verb = UNKNOWN, main] = [verbs.at(look), invocations.at(look)];
    const text = textOf(reply);
    if (server && !this.confirmed.has(dialect) && isSameTool(dialect, server, text)) this.confirmed.add(dialect);
    const { error, snapshotFile } = dialect.replies;
    const link = matchIn(text, snapshotFile)?.[1];
    const owner = server ?? dialect.name;
    if (link) this.links = [...this.links.slice(1 - REMEMBERED_LINKS), { file: basename(link), dialect, owner }];
    const command = /^[a-z][a-z-]{0,24}$/.exec(keyOf(main ?? {}))?.[0] ?? '';
    return {
      tool: request.type === 'shell' ? `${name}: ${dialect.name} ${command}`.trim() : name,
      owner,
      verb: this.prefixOf(dialect) + verb,
      dialect,
      actions,
      failed: !!matchIn(text, error),
    };
  }

  private invocationsOf({ request, server }: Route): [Dialect | undefined, Invocation[]] {
    for (const dialect of this.dialects) {
      if (request.type === 'shell' && dialect.transport === 'cli') {
        const invocations = invocationsIn(request.command, dialect);
        if (invocations.length > 0) return [dialect, invocations];
      }
      if (request.type === 'tool' && server !== undefined && dialect.transport === 'mcp') {
        // Users name their servers as they like, so a server is known by the first call that fits a driver.
        if (!this.dialectByServer.has(server) && this.bestMatch(dialect, request))
          this.dialectByServer.set(server, dialect);
        if (this.dialectByServer.get(server) === dialect) return [dialect, [request]];
      }
    }
    return [undefined, []];
  }

  private bestMatch(dialect: Dialect, made: Invocation): MatchedCall['match'] {
    const history = [...this.recent, made];
    const candidates = dialect.forms.flatMap((form) => {
      const { calls, variant } = form;
      const key = keyOf(calls.at(-1) ?? {});
      if ((key !== keyOf(made) && !key.includes('{{')) || calls.length > history.length) return [];
      const match = new Match(dialect.idle);
      if (!calls.every((call, index) => match.call(call, history.at(index - calls.length) as Invocation))) return [];
      const misplaced = variant.when?.first === true && this.recent.length > 0;
      const { values, extras, literal } = match;
      const rank = [extras.length, Number(!!variant.workaround), Number(misplaced), -calls.length, -literal];
      return [{ form, values, extras, rank }];
    });
    const order = (a: number[], b: number[]): number => a.map((own, at) => own - (b[at] ?? 0)).find(Boolean) ?? 0;
    return candidates.sort((a, b) => order(a.rank, b.rank))[0];
  }

  /** A second tool's verbs carry its name, so that the two tools' rules stay apart. */
  private prefixOf(dialect: Dialect): string {
    return dialect === this.used[0] ? '' : `${dialect.name} `;
  }

  private adopt(dialect: Dialect): void {
    if (this.used.includes(dialect)) return;
    this.used.push(dialect);
    const all = [...new Set([...dialect.forms.map(({ verb }) => recordedVerb(verb)), UNKNOWN])];
    for (const { verbs = all, ...rule } of dialect.syntax.parts)
      this.syntax.parts.push({ ...rule, verbs: verbs.map((verb) => this.prefixOf(dialect) + verb) });
    this.syntax.page ??= dialect.syntax.page;
  }
}

/** A reply's rules for the tool that gave it, and the verb as those rules know it. */
export function ownReading({ dialect, verb }: Recognised): { syntax: ReplySyntax; verb: string } | undefined {
  if (!dialect) return undefined;
  if (verb === SNAPSHOT_FILE) return { syntax: { ...dialect.syntax, parts: [{ part: 'snapshot' }] }, verb: 'snapshot' };
  return { syntax: dialect.syntax, verb: verb.replace(`${dialect.name} `, '') };
}
