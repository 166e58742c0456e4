/** Finds the servers, tools, skills and subagents that one session used. In doubt, a thing counts as used. */
import { textIn } from '../../base/json.js';
import type { Route } from '../../capture/recognise/route.js';
import { requestText } from '../../recording/call.js';
import { useKey } from '../../recording/uses.js';

/** A script calls a tool by this name, and a user calls a server's prompt by it. */
const HOSTED_NAME = /mcp__([\w-]+__[\w-]+)/g;
/** A path into the skills, which may name several, as in `skills/{a,b}/SKILL.md`. */
const IN_SKILLS = /\bskills?[/\\][\w./\\{},:-]{1,300}/g;
/** How hosts write a skill or a command that the user chose. */
const CHOSEN = /<command-name>\/?([^<]+)<|^<skill>\s*<name>([^<]+)<|^<skill name="([^"]+)"|^\/(\S+)/;
const LONGEST_START = 500;
/** To look a tool up is not yet to use it. */
const SEARCH = /^tool_?search/i;

export class Uses {
  readonly keys = new Set<string>();

  /** `args` may hold the folder in which a command runs. */
  call({ name, request, server, skill }: Route, args: unknown = ''): void {
    if (SEARCH.test(name)) return;
    const text = `${name} ${requestText(request)} ${JSON.stringify(args)}`;
    this.named(text);
    for (const [path] of text.matchAll(IN_SKILLS))
      for (const folder of path.split(/[/\\{},]/)) this.keys.add(useKey('skill', folder));
    if (skill) this.keys.add(useKey('skill', skill.replace(/^\//, '')));
    if (request.type !== 'tool') return;
    const { subagent_type: subagent, server: ofResource, command } = request.args;
    if (server) this.tool(server, request.name);
    else if (subagent) this.keys.add(useKey('subagent', textIn(subagent)));
    else if (ofResource) this.keys.add(useKey('server', textIn(ofResource)));
    else this.said(textIn(command));
  }

  /** What the user wrote, or the host in their name. */
  said(text: string): void {
    const chosen = CHOSEN.exec(text.slice(0, LONGEST_START))?.slice(1).find(Boolean);
    if (!chosen) return;
    this.keys.add(useKey('skill', chosen.trim()));
    this.named(chosen);
  }

  private named(text: string): void {
    for (const [, joined = ''] of text.matchAll(HOSTED_NAME)) {
      // A server's own name may hold the separator.
      for (const { index } of joined.matchAll(/__/g)) this.tool(joined.slice(0, index), joined.slice(index + 2));
    }
  }

  private tool(server: string, name: string): void {
    this.keys.add(useKey('server', server)).add(useKey('tool', server, name));
  }
}
