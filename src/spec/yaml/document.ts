/** Parses YAML (and so JSON) within limits, and finds where a value stands in the source. */

import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  Lexer,
  LineCounter,
  type Node,
  Parser,
  parseDocument,
  visit,
} from 'yaml';
import { messageOf, UserError } from '../../base/errors.js';
import type { Path } from '../../base/json.js';
import { readText, shownPath } from '../../system/text-files.js';

export const LIMITS = { bytes: 2 * 2 ** 20, nesting: 64, aliases: 10_000, values: 1_000_000 };

/** Common slips, for which the parser's own message is no help. */
const SLIPS: [RegExp, string][] = [
  [/^```/, 'this is a markdown fence. Remove it, and the one at the end.'],
  [/\{.*[^"']\$\{\w+\}/, 'inside { }, a value with ${NAME} must be in quotes.'],
  [/\u00a0/, 'this line holds a no-break space. Type a plain space in its place.'],
];

export interface Position {
  line: number;
  column: number;
}

export class YamlDocument {
  readonly document: Document;
  private readonly lines = new LineCounter();
  /** Each alias's node. The library would search the whole document for it, every time. */
  private readonly targets = new Map<Node, Node | undefined>();

  constructor(readonly file: string) {
    const text = readText(file, LIMITS.bytes).replace(/\r\n?/g, '\n');
    this.refuseDeepNesting(text);
    // The library's own check for repeated keys is quadratic.
    this.document = parseDocument(text, {
      lineCounter: this.lines,
      prettyErrors: false,
      merge: true,
      uniqueKeys: false,
    });
    const [trouble] = [...this.document.errors, ...this.document.warnings];
    if (trouble) {
      const [offset] = trouble.pos;
      const line = text.slice(text.lastIndexOf('\n', offset - 1) + 1).split('\n', 1)[0] ?? '';
      const cause = SLIPS.find(([pattern]) => pattern.test(line))?.[1];
      throw this.errorAtOffset(offset, cause ?? `${trouble.message.replace(/\.$/, '')}.`);
    }
    this.refuseRepeatsAndLooseAliases();
  }

  /** The data as a tree: aliases are expanded, so that a change in one place is a change in one place. */
  data(): unknown {
    let budget = LIMITS.values;
    const copy = (value: unknown, depth: number): unknown => {
      if (--budget < 0 || depth > LIMITS.nesting) throw new Error('too many values');
      if (Array.isArray(value)) return value.map((item) => copy(item, depth + 1));
      if (typeof value !== 'object' || value === null) return value;
      return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, copy(item, depth + 1)]));
    };
    try {
      return copy(this.document.toJS({ maxAliasCount: LIMITS.aliases }), 0);
    } catch (error) {
      const limits = `${LIMITS.aliases} aliases, ${LIMITS.values} values, ${LIMITS.nesting} levels`;
      throw this.errorAtOffset(0, `its aliases cannot be expanded within the limits (${limits}): ${messageOf(error)}.`);
    }
  }

  /** The node at `path`, through aliases and merge keys, or else the nearest one above it. */
  find(path: Path, atKey = false): { node: Node | null; exact: boolean } {
    let node = this.document.contents;
    for (const [index, key] of path.entries()) {
      const child = this.child(node, key, atKey && index === path.length - 1);
      if (!child) return { node, exact: false };
      node = child;
    }
    return { node: isAlias(node) ? (this.targets.get(node) ?? null) : node, exact: true };
  }

  position(path: Path, atKey = false): Position {
    const { line, col } = this.lines.linePos(this.find(path, atKey).node?.range?.[0] ?? 0);
    return { line: Math.max(line, 1), column: Math.max(col, 1) };
  }

  describe(path: Path, message: string, atKey = false): string {
    const { line, column } = this.position(path, atKey);
    return `${shownPath(this.file)}:${line}:${column}: ${message}`;
  }

  errorAt(path: Path, message: string): UserError {
    return new UserError(this.describe(path, message));
  }

  private child(parent: unknown, key: PropertyKey, wantKey: boolean): Node | undefined {
    const node = isAlias(parent) ? this.targets.get(parent) : parent;
    if (isSeq(node)) return [node.items[Number(key)]].find(isNode);
    if (!isMap(node)) return undefined;
    const named = (name: string): (typeof node.items)[number] | undefined =>
      node.items.find((pair) => isScalar(pair.key) && (pair.key.source ?? String(pair.key.value)) === name);
    const pair = named(String(key));
    if (pair) return [wantKey ? pair.key : pair.value, pair.key].find(isNode);
    const merged = named('<<')?.value;
    return (isSeq(merged) ? merged.items : [merged]).map((map) => map && this.child(map, key, wantKey)).find(isNode);
  }

  private errorAtOffset(offset: number, message: string): UserError {
    const { line, col } = this.lines.linePos(offset);
    return new UserError(`${shownPath(this.file)}:${Math.max(line, 1)}:${Math.max(col, 1)}: ${message}`);
  }

  private refuseDeepNesting(text: string): void {
    const parser = new Parser();
    for (const lexeme of new Lexer().lex(text)) {
      Array.from(parser.next(lexeme));
      if (parser.stack.length <= LIMITS.nesting) continue;
      const before = text.slice(0, parser.offset).split('\n');
      const place = `${shownPath(this.file)}:${before.length}:${before.at(-1)?.length}`;
      throw new UserError(`${place}: nesting is over the limit of ${LIMITS.nesting} levels.`);
    }
  }

  private refuseRepeatsAndLooseAliases(): void {
    const anchors = new Map<string, Node>();
    visit(this.document, {
      Node: (_, node) => {
        const refuse = (message: string, at: Node = node): UserError => this.errorAtOffset(at.range?.[0] ?? 0, message);
        if (isAlias(node)) {
          this.targets.set(node, anchors.get(node.source));
          if (this.targets.size > LIMITS.aliases)
            throw refuse(`the file is over the limit of ${LIMITS.aliases} aliases.`);
          if (anchors.has(node.source)) return;
          throw refuse(`*${node.source} is an alias of no anchor. If it is text, put it in quotes.`);
        }
        if (node.anchor) anchors.set(node.anchor, node);
        if (!isMap(node)) return;
        const keys = new Set<string>();
        for (const { key } of node.items) {
          if (!isScalar(key)) throw refuse('a key must be plain text. If this is a {{placeholder}}, put it in quotes.');
          if (keys.has(String(key.value))) throw refuse(`the key "${String(key.value)}" is given twice.`, key);
          keys.add(String(key.value));
        }
      },
    });
  }
}
