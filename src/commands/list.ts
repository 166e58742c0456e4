import { whole } from '../base/numbers.js';
import { excerpt } from '../base/text.js';
import type { Block } from '../report/document.js';
import { toTerminal } from '../report/render/terminal.js';
import type { Catalog } from '../spec/catalog/catalog.js';
import { loadCatalog } from '../spec/catalog/load.js';
import { loadConfig } from '../spec/config.js';
import { readDriver, shippedDriverFiles } from '../spec/driver/load.js';
import { loadScenario, shippedScenarioFiles } from '../spec/scenario/load.js';
import { EXIT, type Io } from './io.js';

export type Topic = 'scenarios' | 'drivers' | 'models' | 'hosts';

const TASK_LENGTH = 80;

/** The heads of the columns, and then the rows. */
const ROWS: Record<Topic, (catalog: Catalog, io: Io) => string[][]> = {
  scenarios: (_, { env }) => [
    ['Scenario', 'Tags', 'Task'],
    ...[...shippedScenarioFiles()].map(([name, file]) => {
      const { tags, task } = loadScenario(file, env);
      return [name, tags.join(', '), excerpt(task, TASK_LENGTH)];
    }),
  ],
  drivers: (_, { cwd, env }) => [
    ['Driver', 'Version', 'Transport', 'Description'],
    ...[...shippedDriverFiles().keys()].map((name) => {
      const { layers, top, version } = readDriver(name, cwd, env);
      const transport = layers.findLast(({ data }) => data.transport)?.data.transport;
      return [name, version ?? top.data.version ?? '', transport ?? '', top.data.description ?? ''];
    }),
  ],
  models: ({ models }) => [
    ['Model', 'Window', 'Usual host', 'Counts'],
    ...models.map(({ id, window, host, accuracy }) => [id, whole(window), host, accuracy]),
  ],
  hosts: ({ hosts }) => [
    ['Host', 'Usual model', 'Description'],
    ...hosts.map(({ id, model, description }) => [id, model, description]),
  ],
};

export function list(topics: Topic[], flags: { config?: string }, io: Io): number {
  const catalog = loadCatalog(loadConfig(io.cwd, flags.config).overrides);
  const tables = topics.map((topic): Block => {
    const [head = [], ...rows] = ROWS[topic](catalog, io);
    return { table: { head, rows, textColumns: head.length } };
  });
  io.stdout(toTerminal(tables));
  return EXIT.ok;
}
