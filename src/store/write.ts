import { createHash } from 'node:crypto';
import { appendFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import type { Secret } from '../base/secrets/mask.js';
import type { Secrets } from '../base/secrets/secrets.js';
import type { Call } from '../recording/call.js';
import { type Header, mapPayloads, RECORDING_FORMAT, type Trial } from '../recording/format.js';
import { maskCall, type Masking, maskTrial, textsOf } from '../recording/masking.js';
import { packMessages } from '../recording/shared-text.js';
import { writing } from '../system/files.js';
import { findInHeader, maskHeader, maskingFor, maskRecordings } from './masking.js';
import { readRecording } from './read.js';

const SHORTEST_PAYLOAD = 256;

/** The one way into a recording, and so into every report. Everything is searched for secrets and masked here. */
export class RecordingWriter {
  private readonly stored = new Set<string>();
  private readonly secretsAtStart: number;
  /** That of the last trial. */
  private masking: Masking | undefined;

  constructor(
    private readonly file: string,
    private readonly header: Header,
    private readonly secrets: Secrets,
  ) {
    findInHeader(header, secrets);
    this.secretsAtStart = secrets.count;
    const first = { generator: 'toolmeter', format: RECORDING_FORMAT, header: maskHeader(header, secrets) };
    writing(file, () => writeFileSync(file, `${JSON.stringify(first)}\n`));
  }

  /** Whether a secret was found after a part of the file had been written. */
  get hasLateSecret(): boolean {
    return this.secrets.count > this.secretsAtStart;
  }

  /** Appends a trial, so that a crash loses at most the one in progress. */
  add(trial: Trial, own?: Secret[]): void {
    this.append({ trial: this.stow(trial, own) });
  }

  /** Replaces all that the last trial holds besides its calls. */
  update(trial: Trial): void {
    this.append({ update: this.stow({ ...trial, calls: [] }) });
  }

  /** Appends a call to the last trial. */
  addCall(call: Call): void {
    if (!this.masking) throw new Error('a call cannot be recorded before its trial.');
    this.secrets.findIn(call);
    this.append({ call: maskCall(call, this.masking) });
  }

  end(partial: boolean): void {
    this.append({ end: { partial } });
  }

  private stow(trial: Trial, own?: Secret[]): Trial {
    this.secrets.findIn(textsOf(trial));
    this.masking = maskingFor(trial, this.header, this.secrets, own);
    return mapPayloads(packMessages(maskTrial(trial, this.masking)), (payload) => this.once(payload) as typeof payload);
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

/** Writes a finished recording again, with all the secrets that are known by now. */
export async function maskAgain(file: string, secrets: Secrets): Promise<void> {
  const unfinished = `${file}.tmp`;
  try {
    for (const { header, trials, partial } of maskRecordings([await readRecording(file)], secrets)) {
      const writer = new RecordingWriter(unfinished, header, secrets);
      for (const trial of trials) writer.add(trial);
      writer.end(partial);
    }
    writing(file, () => renameSync(unfinished, file));
  } finally {
    rmSync(unfinished, { force: true });
  }
}
