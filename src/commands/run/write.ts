import { createHash } from 'node:crypto';
import { appendFileSync, writeFileSync } from 'node:fs';
import { type Header, RECORDING_FORMAT, type Trial } from '../../recording/format.js';
import { maskTrial } from '../../recording/masking.js';
import type { Secrets } from '../../spec/environment.js';
import { writing } from '../../system/files.js';

const SHORTEST_PAYLOAD = 256;

export class RecordingWriter {
  private readonly stored = new Set<string>();

  constructor(
    private readonly file: string,
    private readonly header: Header,
  ) {
    const line = JSON.stringify({ generator: 'toolmeter', format: RECORDING_FORMAT, header });
    writing(file, () => writeFileSync(file, `${line}\n`));
  }

  /** Appends a trial, so that a crash loses at most the one under way. Returns it as stored, without its secrets. */
  add(given: Trial, secrets: Secrets = {}): Trial {
    const syntax = this.header.drivers.find(({ label }) => label === given.label)?.syntax ?? { parts: [] };
    const trial = maskTrial(given, secrets, syntax);
    const calls = trial.calls.map((call) => ({ ...call, reply: call.reply.map((content) => this.once(content)) }));
    this.append({ trial: { ...trial, upfront: this.once(trial.upfront), calls } });
    return trial;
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
