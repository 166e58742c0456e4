import { resolve } from 'node:path';
import type { Command } from 'commander';
import { explanationOf } from '../../base/errors.js';
import { counted } from '../../base/numbers.js';
import { relay } from '../../capture/proxy/relay.js';
import { Traffic } from '../../capture/proxy/traffic.js';
import type { CommandContext } from '../context.js';
import { type Action, folder, repeatable } from '../flags.js';
import { Journal } from './journal.js';

async function record(
  context: CommandContext,
  words: string[],
  flags: { out?: string; env?: string[] },
): Promise<number> {
  const options = { words, out: resolve(context.cwd, flags.out ?? 'reports/record'), variables: flags.env ?? [] };
  let journal: Journal | undefined;
  let hasFailed = false;
  const complain = (error: unknown): void => {
    if (!hasFailed) context.say(`toolmeter cannot record, and still passes every message on. ${explanationOf(error)}`);
    hasFailed = true;
  };
  // After a write has failed, a later one would hide the gap.
  const save = (write: () => void): void => {
    try {
      if (!hasFailed) write();
    } catch (error) {
      complain(error);
    }
  };
  const traffic: Traffic = new Traffic({
    onCall: (call) => save(() => (journal ??= new Journal(traffic, options, context)).add(call)),
    onCut(reason) {
      context.say(`toolmeter: ${reason}`);
      save(() => journal?.update());
    },
  });
  const code = await relay(words, context.stdio(), traffic, context);
  traffic.noteUnanswered();
  await journal?.end(hasFailed).catch(complain);
  const rest = traffic.cut ? ` That is not the whole session. ${traffic.cut}` : '';
  if (traffic.calls === 0)
    context.say(
      `toolmeter wrote nothing, since ${traffic.cut ? 'no call could be recorded' : 'the session made no call'}.`,
    );
  else if (!hasFailed) context.say(`toolmeter recorded ${counted(traffic.calls, 'call')} in ${journal?.dir}.${rest}`);
  return code;
}

export const EXAMPLES = [
  'record -- node server.js',
  'record --out /tmp/notes --env NOTES_KEY -- npx notes-mcp',
  'bench reports/record/scenario.yaml --driver reports/record/driver.yaml',
];

export function define(command: Command, action: Action): void {
  command
    .usage('[options] -- <command...>')
    .passThroughOptions()
    .argument('<command...>', "the server's command")
    .option('--out <dir>', 'where the recording, the scenario and the driver go (default: reports/record)', folder)
    .option('--env <name>', 'a variable that the driver must pass to the server; may be repeated', repeatable)
    .action(action(record));
}
