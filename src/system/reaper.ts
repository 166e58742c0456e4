/** Cleans up after a harness that was killed. Its argument is the folder of each open sandbox, by mark, as JSON. */
import { rmSync } from 'node:fs';
import { endMarkedProcesses } from './processes.js';

await Promise.all(
  Object.entries(JSON.parse(process.argv[2] ?? '{}') as Record<string, string>).map(async ([mark, folder]) => {
    await endMarkedProcesses(mark);
    rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  }),
);
