/** What can be told of a call to a tool that no driver describes. */

import { basename } from 'node:path';
import { commandsIn } from '../../base/shell-words.js';
import type { Attribution, Route } from './route.js';

/** What may come before a program's name. */
const LAUNCHER = /^(\w+=|-|(npx|bunx|uvx|pnpm|yarn|dlx|exec|node|env|sudo|timeout|\d+s?)$)/;
/** Commands that prepare for the one that does the work. */
const PREPARATIONS = ['cd', 'pushd', 'export', 'set', 'source', '.', 'sleep', 'echo', 'mkdir', 'for', 'while'];
const PROGRAM_NAME = /^[\w.+-]{1,40}$/;
const FILE_READERS = ['cat', 'sed', 'head'];
const SKILL_FILE = /([\w.-]{1,80})\/SKILL\.md\b/;
const ERROR_START = /^\s*error\b.{0,12}:/i;
const LONGEST_START = 2000;

/** The program that a command runs, without any version, and its place among the words. */
export function programIn(words: string[]): { at: number; program: string } {
  const at = words.findIndex((word) => !LAUNCHER.test(word));
  return { at, program: words[at]?.replace(/(?<=.)@[^@/]+$/, '') ?? '' };
}

function mainProgram(line: string): string | undefined {
  const start = line.slice(0, LONGEST_START);
  // A script or a long text may leave a quote open, and what comes before the quote still names the program.
  const commands = commandsIn(start) ?? commandsIn(start.replace(/['"][^]*/, '')) ?? [];
  const programs = commands.flatMap(({ words: all }) => {
    const words = all[0] === 'do' ? all.slice(1) : all;
    return [basename(programIn(words).program), words[0] ?? ''].find((name) => PROGRAM_NAME.test(name)) ?? [];
  });
  return programs.find((program) => !PREPARATIONS.includes(program)) ?? programs[0];
}

export function withoutDriver({ name, request, server, skill }: Route, reply: string): Attribution {
  const command = request.type === 'shell' ? request.command : '';
  const program = mainProgram(command);
  const isRead = FILE_READERS.includes(program ?? '');
  const file = request.type === 'read' ? request.path : isRead ? command : '';
  const loaded = skill ?? SKILL_FILE.exec(file.slice(0, LONGEST_START))?.[1];
  if (loaded) return { tool: `Skill: ${loaded}`, owner: loaded };
  const owner = server ?? program;
  return { tool: program ? `${name}: ${program}` : name, owner, failed: !!owner && !isRead && ERROR_START.test(reply) };
}
