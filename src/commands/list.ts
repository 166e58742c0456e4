import { Argument, type Command } from 'commander';
import { whole } from '../base/numbers.js';
import { excerpt } from '../base/text.js';
import type { Block } from '../report/document.js';
import { toTerminal } from '../report/render/terminal.js';
import type { Catalog } from '../spec/catalog/catalog.js';
import { loadCatalog } from '../spec/catalog/load.js';
import { loadConfig } from '../spec/config.js';
import { readDriver, shippedDriverFiles } from '../spec/driver/load.js';
import { loadScenario, shippedScenarioFiles } from '../spec/scenario/load.js';
import type { CommandContext } from './context.js';
import { EXIT } from './exit-codes.js';
import { type Action, withConfig } from './flags.js';

const TOPICS = ['scenarios', 'drivers', 'models', 'hosts'] as const;
type Topic = (typeof TOPICS)[number];

const TASK_LENGTH = 80;

/** The heads of the columns, and then the rows. */
const ROWS: Record<Topic, (catalog: Catalog, context: CommandContext) => string[][]> = {
  scenarios: (_, context) => [
    ['Scenario', 'Tags', 'Task'],
    ...[...shippedScenarioFiles()].map(([name, file]) => {
      const { tags, task } = loadScenario(file, context);
      return [name, tags.join(', '), excerpt(task, TASK_LENGTH)];
    }),
  ],
  drivers: (_, context) => [
    ['Driver', 'Version', 'Transport', 'Description'],
    ...[...shippedDriverFiles().keys()].map((name) => {
      const { layers, top, version } = readDriver(name, context.cwd, context);
      const transport = layers.findLast(({ data }) => data.transport)?.data.transport;
      return [name, version ?? top.data.version ?? '', transport ?? '', top.data.description ?? ''];
    }),
  ],
  models: ({ models }) => [
    ['Model', 'Window', 'Usual host', 'Counts'],
    ...models.map(({ id, window, host, accuracy }) => [id, whole(window), host, accuracy]),
  ],
  hosts: (catalog) => [
    ['Host', 'Usual model', 'Profile', 'Description'],
    ...catalog.hostNames.map((name) => {
      const { id, model, description, guess, measured } = catalog.pairing(name).host;
      return [id, model, guess ? 'a guess' : measured ? `${measured.version}, ${measured.date}` : '', description];
    }),
  ],
};

function list(context: CommandContext, only: Topic | undefined, flags: { config?: string }): number {
  const catalog = loadCatalog(loadConfig(context.cwd, flags.config).overrides);
  const tables = (only ? [only] : TOPICS).map((topic): Block => {
    const [head = [], ...rows] = ROWS[topic](catalog, context);
    return { table: { head, rows, textColumns: head.length } };
  });
  context.print(toTerminal(tables));
  return EXIT.ok;
}

export const EXAMPLES = ['list', 'list models'];

export function define(command: Command, action: Action): void {
  withConfig(command).addArgument(new Argument('[topic]', 'only this list').choices(TOPICS)).action(action(list));
}
