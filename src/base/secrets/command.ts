/** Secrets in the command or the address of a server. Such words say more by their place than other text does. */
import { isPlaceholder, looksRandom, suspicionOfSetting } from './names.js';

export const HIDDEN = '***';

const QUOTED = String.raw`"[^"\0]*"|'[^'\0]*'`;
/** A number, a few short words, a path, or an address with no query. */
const SETTING = /^((\d{1,6}|[A-Za-z]{1,14}\d{0,2})([_,.-]+|$)){0,12}$|^(\.{0,2}|https?:\/)\/[\w :./-]*$/;
const VARIABLE_ALONE = /^["']?(?:(?:Bearer|Basic) )?\$\{[^}]*(?<!:-[^}]*)\}["']?$|^\*\*\*$/;
/** It is no secret after a flag for a commit or an id. */
const LONG_RUN =
  /(?<![\w+=-])(?<!-(?:commit|rev|revision|ref|sha|id)\0)(?![\w-]*-(?:commit|rev|revision|ref|sha|id)=)[\w+=-]{16,}/g;

interface WordPlace {
  /** For a command's words, joined by NUL. It has the groups `lead` and `value`, and may have `name`. */
  pattern: RegExp;
  /** Without a name that suggests a secret, a value here is still not shown, and is a secret unless it is a setting. */
  takesAnyName?: boolean;
}

const PLACES: WordPlace[] = [
  // The user and password of an address, and the values in its query.
  { pattern: /(?<lead>:\/\/)(?<value>[^\s\0/:]*:(?!\d+\/)[^\s\0]+|[^\s\0/]+)(?=@)/g },
  { pattern: /(?<lead>[?&;](?<name>[\w.-]+)=)(?<value>[^\s\0&;#]+)/g, takesAnyName: true },
  { pattern: /(?<lead>\b(?:Bearer|Basic) +)(?<value>[^\s\0"']+)/gi },
  { pattern: /(?<lead>\0(?:-H|--headers?)[\0=](?<name>[\w-]+): *)(?<value>[^\0]+)/g, takesAnyName: true },
  { pattern: /(?<lead>\0(?:-e|--env)[\0=](?<name>\w+)=)(?<value>[^\0]+)/g, takesAnyName: true },
  { pattern: /(?<lead>\0(?:-[pk]\0|(?:-u|--user)\0(?=[^\0]*:)))(?!\d+(?::\d+)?(?:\0|$))(?<value>[^\0]+)/g },
  { pattern: /(?<=\0--?(?<name>[\w.-]{1,80}))(?<lead>[\0=])(?!--)(?<value>[^\0]+)/g },
  // Inside one word: a shell's command line, JSON, a connection string, the default of a variable.
  { pattern: new RegExp(String.raw`(?<= --?(?<name>[\w.-]{1,80}))(?<lead> +)(?!--)(?<value>${QUOTED}|[^\s\0]+)`, 'g') },
  {
    pattern: new RegExp(
      String.raw`(?<![\w.-])(?<lead>(?<name>[\w.-]{1,80})["']? ?(?::-|[=:]) ?)(?!//)(?<value>${QUOTED}|(?:\$\{[^}\0]*\}|[^\s\0;,}])+)`,
      'g',
    ),
  },
];

export function isSetting(name: string, value: string): boolean {
  const hasSecretPart = value.startsWith('http') && redact([value]).found.length > 0;
  return !isSecretSetting(name, value) && SETTING.test(value) && !hasSecretPart;
}

/** `--auth none`, `--session 30` and `--key ./dev.pem` are settings, in spite of their names. */
function isSecretSetting(name: string, value: string): boolean {
  const suspicion = suspicionOfSetting(name);
  if (!suspicion || (isPlaceholder(value) && !value.includes(':-'))) return false;
  if (/tokens$/i.test(name) && /^\d+$/.test(value)) return false;
  return suspicion === 'sure' || !/^(\d{1,5}|oauth2?|basic|bearer|(\.{0,2}|~)\/[\w./-]*)$/i.test(value);
}

interface Redacted {
  /** The words with `***` for every value that may be a secret. */
  shown: string[];
  hidden: string[];
  /** Those of the values that are taken for secrets, each with the text before it in its word. */
  found: { value: string; lead: string }[];
}

export function redact(words: string[]): Redacted {
  const found: Redacted['found'] = [];
  const hidden: string[] = [];
  const hideAt = (line: string, { pattern, takesAnyName }: WordPlace): string => {
    const search = new RegExp(pattern);
    let shown = '';
    let done = 0;
    for (let match = search.exec(line); match; match = search.exec(line)) {
      const { lead = '', name, value: written = '' } = match.groups ?? {};
      const value = written.replace(/^["']|["']$/g, '');
      const from = match.index + lead.length;
      const isNamed = name === undefined || isSecretSetting(name, value);
      if (VARIABLE_ALONE.test(written)) continue;
      if (isNamed || takesAnyName) {
        shown += line.slice(done, from) + HIDDEN;
        hidden.push(value);
        done = from + written.length;
        if (isNamed || !SETTING.test(value)) found.push({ value, lead: lead.slice(lead.lastIndexOf('\0') + 1) });
      } else search.lastIndex = from;
    }
    return shown + line.slice(done);
  };
  const shown = PLACES.reduce(hideAt, words.join('\0')).replace(LONG_RUN, (run) => {
    const [lead = ''] = /^--[a-z-]+=/.exec(run) ?? [];
    const value = run.slice(lead.length);
    if (!looksRandom(value)) return run;
    found.push({ value, lead });
    return lead + HIDDEN;
  });
  // A server may echo the password of user:password alone, or the token of "Bearer token".
  const parts = found.flatMap(({ value, lead }) => {
    const [start = ''] = /^[^: ]*[: ]/.exec(value) ?? [];
    return start ? [{ value: value.slice(start.length), lead: lead + start }] : [];
  });
  return { shown: shown.split('\0'), hidden, found: [...found, ...parts] };
}
