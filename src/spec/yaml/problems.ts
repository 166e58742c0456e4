/** Turns zod's issues into sentences, each with the path that it is about. */

import type * as z from 'zod';
import { type Path, valueAt } from '../../base/json.js';
import { didYouMean } from '../../base/nearest.js';

export interface Problem {
  path: Path;
  message: string;
  /** The key itself is wrong, not its value. */
  atKey?: boolean;
  /** Text was expected, so a bare `2024` or `true` can be taken as written. */
  wantsText?: boolean;
}

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  object: 'a mapping, as in { key: value }',
  record: 'a mapping, as in { key: value }',
  array: 'a list',
  null: 'nothing',
};

/** Adds the valid keys to an unknown-key issue, which zod would otherwise leave out. */
export const errorMap: z.core.$ZodErrorMap = (issue) => {
  if (issue.code !== 'unrecognized_keys') return undefined;
  return JSON.stringify(Object.keys((issue.inst as z.ZodObject).shape));
};

function isOtherKind(issues: z.core.$ZodIssue[]): boolean {
  return issues.some((issue) => issue.path.length === 0 && issue.code === 'invalid_type');
}

function fromUnion(branches: z.core.$ZodIssue[][], data: unknown, path: Path): Problem[] {
  const value = valueAt(data, path);
  const isMapping = typeof value === 'object' && value !== null;
  const fitting = branches
    .filter((issues) => !isOtherKind(issues))
    .filter(
      (issues) => !isMapping || !issues.some((issue) => issue.path.length === 0 && issue.code === 'invalid_value'),
    )
    .map((issues) => problemsOf(issues, data, path))
    .sort((a, b) => a.length - b.length);
  if (fitting[0]) return fitting[0];
  const kinds = branches.flat().flatMap((issue) => (issue.code === 'invalid_type' ? [issue.expected] : []));
  return [wrongKind([...new Set(kinds)], data, path)];
}

function subject(path: Path): string {
  const key = path.findLast((part) => typeof part === 'string');
  if (key === undefined) return 'the file';
  return typeof path.at(-1) === 'number' ? `each entry of "${key}"` : `"${key}"`;
}

function wrongKind(kinds: string[], data: unknown, path: Path): Problem {
  const expected = kinds.map((kind) => KINDS[kind] ?? kind).join(' or ');
  const given = valueAt(data, path);
  const quoted =
    kinds.includes('number') && typeof given === 'string' && /^[\d.]+$/.test(given) ? ', without quotes' : '';
  const message =
    given === undefined ? `${subject(path)} is missing.` : `${subject(path)} must be ${expected}${quoted}.`;
  return { path, message, wantsText: kinds.includes('string') };
}

export function problemsOf(issues: z.core.$ZodIssue[], data: unknown, base: Path = []): Problem[] {
  return issues.flatMap((issue): Problem[] => {
    const path = [...base, ...issue.path];
    switch (issue.code) {
      case 'invalid_union':
        return issue.errors.length > 0 ? fromUnion(issue.errors, data, path) : [{ path, message: issue.message }];
      case 'invalid_type':
        return [wrongKind([issue.expected], data, path)];
      case 'unrecognized_keys':
        return issue.keys.map((key) => ({
          path: [...path, key],
          atKey: true,
          message: `unknown key "${key}".${didYouMean(key, JSON.parse(issue.message) as string[])}`,
        }));
      case 'invalid_value': {
        const given = valueAt(data, path);
        const valid = issue.values.map(String);
        if (given === undefined) return [wrongKind([], data, path)];
        const hint = valid.length > 1 && typeof given === 'string' ? didYouMean(given, valid) : '';
        return [
          { path, message: `${subject(path)} must be ${valid.join(' or ')}, not ${JSON.stringify(given)}.${hint}` },
        ];
      }
      default:
        return [{ path, message: `${subject(path)}: ${issue.message.replace(/^[A-Z]/, (c) => c.toLowerCase())}` }];
    }
  });
}
