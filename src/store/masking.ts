/** Masks what goes into a recording, and what comes out of one, which an earlier release may have written. */
import { REFERENCE_METER } from '../analysis/count/trial.js';
import { maskerFor, type Secret } from '../base/secrets/mask.js';
import type { Secrets } from '../base/secrets/secrets.js';
import type { Upfront } from '../recording/call.js';
import type { Header, Recording, ScenarioInfo, Trial } from '../recording/format.js';
import { maskFields } from '../recording/mask-fields.js';
import { type Masking, maskTrial, textsOf } from '../recording/masking.js';

type WrittenOutline = Pick<ScenarioInfo, 'task' | 'steps' | 'checks'>;

export function maskOutline<T extends WrittenOutline>(scenario: T, { maskWritten }: Secrets): T {
  const { task, steps, checks } = scenario;
  return { ...scenario, ...maskFields({ task, steps, checks }, maskWritten) };
}

export function findInHeader({ scenarios, drivers }: Header, secrets: Secrets): void {
  secrets.findIn([scenarios, drivers.map(({ version, tuning }) => [version, tuning?.settings])]);
}

export function maskHeader(header: Header, secrets: Secrets): Header {
  return {
    ...header,
    scenarios: header.scenarios.map((scenario) => maskOutline(scenario, secrets)),
    drivers: header.drivers.map(({ version, tuning, ...driver }) => ({
      ...driver,
      version: version && secrets.maskOwnText(version),
      tuning: tuning && { ...tuning, settings: maskFields(tuning.settings, secrets.maskWritten, true) },
    })),
  };
}

/** `own` are the secrets of this trial alone. */
export function maskingFor(trial: Trial, header: Header, secrets: Secrets, own: Secret[] = []): Masking {
  const syntax = header.drivers.find(({ label }) => label === trial.label)?.syntax ?? { parts: [] };
  const maskOwn = maskerFor(own);
  return {
    mask: (text) => secrets.mask(maskOwn(text)),
    dropsPictures: own.length + secrets.declared.length > 0,
    syntax,
    meter: REFERENCE_METER,
  };
}

/** All are searched before any is masked, since a late call may show that a value in an early one was a secret. */
export function maskRecordings(recordings: Recording[], secrets: Secrets): Recording[] {
  for (const { header, trials } of recordings) {
    findInHeader(header, secrets);
    for (const upfront of new Set(trials.map((trial) => trial.upfront))) secrets.findIn({ upfront });
    for (const trial of trials) secrets.findIn({ ...textsOf(trial), upfront: undefined });
  }
  const upfronts = new Map<Upfront, Upfront>();
  return recordings.map(({ header, trials, partial }) => ({
    header: maskHeader(header, secrets),
    trials: trials.map((trial) => maskTrial(trial, { ...maskingFor(trial, header, secrets), upfronts })),
    partial,
  }));
}
