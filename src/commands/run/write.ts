import { createHash } from 'node:crypto';
import { appendFileSync, writeFileSync } from 'node:fs';
import { REFERENCE_METER } from '../../analysis/tokens/trial.js';
import { isDistinctive, maskerFor, type Secret } from '../../base/secrets.js';
import { formatOf, type Header, mapPayloads, type Trial } from '../../recording/format.js';
import { maskTrial } from '../../recording/masking.js';
import { writing } from '../../system/files.js';

const SHORTEST_PAYLOAD = 256;

/** The one way into a recording, and so into every report. Everything is masked here. */
export class RecordingWriter {
  private readonly stored = new Set<string>();

  constructor(
    private readonly file: string,
    private readonly header: Header,
    private readonly secrets: Secret[],
  ) {
    const mask = maskerFor(secrets.filter(isDistinctive));
    const drivers = header.drivers.map((driver) => ({ ...driver, version: driver.version && mask(driver.version) }));
    // A scenario file's task is kept as written, before any secret is filled in. A transcript's is not.
    const scenarios = header.scenarios.map((scenario) => ({
      ...scenario,
      task: header.kind === 'import' ? mask(scenario.task) : scenario.task,
    }));
    const line = JSON.stringify({
      generator: 'toolmeter',
      format: formatOf(header),
      header: { ...header, scenarios, drivers },
    });
    writing(file, () => writeFileSync(file, `${line}\n`));
  }

  /** Appends a trial, so that a crash loses at most the one in progress. */
  add(trial: Trial, own: Secret[] = []): void {
    const syntax = this.header.drivers.find(({ label }) => label === trial.label)?.syntax ?? { parts: [] };
    const masked = maskTrial(trial, [...own, ...this.secrets], syntax, REFERENCE_METER);
    this.append({ trial: mapPayloads(masked, (payload) => this.once(payload) as typeof payload) });
  }

  end(partial: boolean): void {
    this.append({ end: { partial } });
  }

  private once(value: object): object {
    const json = JSON.stringify(value);
    if (json.length < SHORTEST_PAYLOAD) return value;
    const hash = createHash('sha256').update(json).digest('hex').slice(0, 24);
    if (!this.stored.has(hash)) this.append({ hash, payload: value });
    this.stored.add(hash);
    return { hash };
  }

  private append(entry: object): void {
    writing(this.file, () => appendFileSync(this.file, `${JSON.stringify(entry)}\n`));
  }
}
