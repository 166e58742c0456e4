/** A client's config does not say which of its values are secret, so what its server says is shown without any of them. */
import { HIDDEN, redact } from '../../base/secrets/command.js';
import { type Masker, maskerFor, type Secret } from '../../base/secrets/mask.js';
import { suspicionOfSetting } from '../../base/secrets/names.js';

/** Shorter values are settings, and masking them would damage every message. */
const SHORTEST_SECRET = 4;

export interface Masks {
  /** For what a server says: every value that it was given is taken out. */
  message: Masker;
  /** For names, which share plain words with settings such as TOOLSETS=issues. */
  name: Masker;
  /** The config's values that are masked in all output. */
  certain: Secret[];
}

type Named = [name: string, value: string];

function hidden(values: string[]): Secret[] {
  return values.filter((value) => value.length >= SHORTEST_SECRET).map((value) => ({ value, standIn: HIDDEN }));
}

function isPlainWord(value: string): boolean {
  return /^[a-z]+$/.test(value);
}

/** `given` is what the config hands to the server by name, and `env` is the environment around it. */
export function masksFor(words: string[], given: Named[], env: NodeJS.ProcessEnv): Masks {
  const values = given.map(([, value]) => value);
  const redacted = [words, ...values.map((value) => [value])].map(redact);
  const inner = redacted.flatMap(({ found }) => found.map(({ value }) => value));
  const named = given.filter(([name]) => suspicionOfSetting(name)).map(([, value]) => value);
  const around = Object.entries(env).flatMap(([name, value = '']) =>
    suspicionOfSetting(name) && !isPlainWord(value) ? value : [],
  );
  const certain = hidden([...inner, ...named].filter((value) => !isPlainWord(value)));
  return {
    message: maskerFor(hidden([...inner, ...redacted.flatMap((each) => each.hidden), ...values, ...around])),
    name: maskerFor([...certain, ...hidden([...named, ...around])]),
    certain,
  };
}
