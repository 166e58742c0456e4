/** Secrets that their own format gives away, wherever they stand. */
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { FoundSecret } from './found.js';

type FormatRule = (typeof rules)[number];
type RuleContext = Parameters<FormatRule['create']>[0];
type RuleSource = Parameters<NonNullable<ReturnType<FormatRule['create']>['file']>>[0];

/** The first lets a text turn the search off. The others report more than the secret, which our own rules find. */
const LEFT_OUT = /-(filter-comments|basicauth|database-connection-string|aws)$/;

/** Those that secretlint lacks, or knows only at one exact length. */
const PREFIXED =
  /(?<![A-Za-z\d_-])(?:(?:gh[opsur]_|github_pat_|glpat-|sk-|[sr]k_(?:live|test)_|whsec_|xox[abp]-|ntn_|hf_|AIza|ya29\.)[\w-]{16,}|A[KS]IA[A-Z\d]{16}\b|eyJ[\w-]{10,}\.[\w-]{10,}\.[\w-]*)/g;

/** A private key that secretlint does not know: in a diff, in code, in a search's output, or without its end. */
const KEY_BLOCK = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?:(?!-----END)[^]){0,8000}/g;
const KEY_LINE = /(?<=\\n|[^A-Za-z\d+/\\])[A-Za-z\d+/]{40,}={0,2}/g;

let ranges: (readonly number[])[] = [];
let scanners: ReturnType<FormatRule['create']>[] | undefined;

/** secretlint's own runner is asynchronous, and masking must finish before each write. So its rules are run directly. */
function startRules(): ReturnType<FormatRule['create']>[] {
  const context: RuleContext = {
    sharedOptions: {},
    createTranslator: () => (messageId) => ({ message: '', messageId: String(messageId), data: undefined }),
    report: ({ range }) => void ranges.push(range),
    ignore: () => {},
  };
  return rules.filter(({ meta }) => !LEFT_OUT.test(meta.id)).map((rule) => rule.create(context, {}));
}

export function findByFormat(text: string): FoundSecret[] {
  ranges = [];
  for (const scanner of (scanners ??= startRules())) void scanner.file?.({ content: text, ext: '' } as RuleSource);
  const known = ranges.map(([from, to]) => text.slice(from, to));
  // A name such as sk-learn-compatible-models has no long part with a digit or a capital.
  const prefixed = text.match(PREFIXED)?.filter((key) => key.split(/[-_]/).some(isKeyPart)) ?? [];
  const keys = new Set(known.filter((value) => value.startsWith('-----')).map((key) => key.split('-----END')[0]));
  const keyLines = (text.match(KEY_BLOCK) ?? []).flatMap((block) =>
    keys.has(block) ? [] : (block.match(KEY_LINE) ?? []),
  );
  const findings = [...known, ...prefixed].map((value) => ({
    name: value.startsWith('-----') ? 'PRIVATE_KEY' : 'TOKEN',
    value,
  }));
  return [...findings, ...keyLines.map((value) => ({ name: 'PRIVATE_KEY', value }))];
}

function isKeyPart(part: string): boolean {
  return part.length >= 8 && /[\dA-Z]/.test(part);
}
