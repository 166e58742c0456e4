/** Where a conversation's tokens are. */
import { isObject, objectIn, pathTo } from '../../base/json.js';
import { getOrAdd, sum } from '../../base/lists.js';
import { whole } from '../../base/numbers.js';
import { type Call, type Conversation, INSTRUCTIONS, PART_NAMES, type Upfront } from '../../recording/call.js';
import { type Segment, segmentsOf } from '../../recording/reply/parts.js';
import type { ReplySyntax } from '../../recording/reply/syntax.js';
import { countTokens } from '../count/text.js';
import { callCost, outputSchemaTokens, pictureTokens, upfrontByTool } from '../count/trial.js';
import { sourceOf } from './change.js';
import { compact, jsonSpanIn } from './json-text.js';
import { FEWEST_REPEATS, PageText } from './page-text.js';
import { sectionsOf } from './sections.js';
import { type Counted, type Share, shareOf } from './shares.js';

const SYNTAX = 'names and punctuation';

function counted(name: string, value: unknown, children?: Counted[]): Counted {
  return {
    name,
    tokens: countTokens(typeof value === 'string' ? value : JSON.stringify(value ?? '')),
    children,
    rest: SYNTAX,
  };
}

function schemaParts(schema: unknown): Counted[] {
  const { properties, items, $defs, definitions } = objectIn(schema);
  const named = (table: unknown): Counted[] =>
    Object.entries(objectIn(table)).map(([name, own]) => counted(name, { [name]: own }, schemaParts(own)));
  const table = $defs ?? definitions;
  return [
    ...named(properties ?? objectIn(items).properties),
    ...(table ? [counted('$defs', table, named(table))] : []),
  ];
}

function upfrontParts(upfront: Upfront, isFile: boolean): Counted[] {
  const { [INSTRUCTIONS]: text = 0, ...byTool } = upfrontByTool(upfront);
  const schemas = outputSchemaTokens(upfront);
  const tools = Object.entries(byTool).map(([name, tokens]): Counted => {
    const { description = '', input_schema: schema } = upfront.tools?.find((tool) => tool.name === name) ?? {};
    const output = { name: 'output schema', tokens: schemas.get(name) ?? 0, apart: true } as const;
    return {
      name,
      tokens,
      rest: SYNTAX,
      children: [counted('description', description), counted('parameters', schema, schemaParts(schema)), output],
    };
  });
  const sections = sectionsOf(upfront.instructions).map(({ title = 'the opening', text: own }) => counted(title, own));
  return [
    { name: 'Tool definitions', tokens: sum(Object.values(byTool)), children: tools },
    {
      name: upfront.tools || isFile ? 'Instructions' : 'Skill file',
      tokens: text,
      children: sections.length > 1 ? sections : [],
    },
  ];
}

/** The items of a list share one node, so that a long reply makes a small tree. */
function jsonParts(json: string): Counted[] {
  const top: Counted = { name: '', tokens: 0, children: [] };
  const nodes = new Map<string, Counted>();
  const visit = (value: unknown, path: string, parent: Counted): number => {
    if (Array.isArray(value)) return 1 + sum(value.map((item) => visit(item, `${path}[]`, parent)));
    if (!isObject(value)) return countTokens(JSON.stringify(value));
    const sizes = Object.entries(value).map(([key, item]) => {
      const name = pathTo(path, key);
      const node = getOrAdd(nodes, name, () => ({ name, tokens: 0, children: [], rest: SYNTAX }));
      if (node.tokens === 0) parent.children?.push(node);
      const tokens = countTokens(`${key}":`) + visit(item, name, node);
      node.tokens += tokens;
      return tokens;
    });
    return sum(sizes);
  };
  visit(JSON.parse(json), '', top);
  const data = countTokens(compact(json));
  const fields = shareOf({ ...top, tokens: data, rest: 'values and punctuation' }).children ?? [];
  return [...fields, { name: 'white space', tokens: countTokens(json) - data }];
}

/** Wrappers are passed over, and many siblings of one role are one pattern, in which only roles are told apart. */
function pageParts(page: PageText, parents: number[], isPattern: boolean): Counted[] {
  const opened = (index: number): number[] => (page.isWrapper(index) ? page.children(index).flatMap(opened) : [index]);
  const isList = (items: number[]): boolean => items.length >= FEWEST_REPEATS;
  const children = parents.flatMap((parent) =>
    page.byRole(page.children(parent)).flatMap((items) => (isList(items) ? items : items.flatMap(opened))),
  );
  const partOf = (name: string, items: number[], inPattern: boolean): Counted => ({
    name,
    tokens: sum(items.map((item) => countTokens(`${page.text(item)}\n`))),
    children: pageParts(page, items, inPattern),
    rest: 'own text and wrappers',
  });
  return page
    .byRole(children)
    .flatMap((items) =>
      isPattern || isList(items)
        ? partOf(`${whole(items.length)} × ${page.roleName(items[0] as number)}`, items, true)
        : items.map((item) => partOf(page.label(item), [item], false)),
    );
}

function segmentPart({ part, text }: Segment, { page }: ReplySyntax): Counted {
  const tokens = countTokens(text);
  if (part === 'snapshot' && page)
    return { name: part, tokens, children: pageParts(new PageText(text, page), [-1], false), rest: 'wrappers' };
  const json = part === 'other' ? jsonSpanIn(text)?.json : undefined;
  return json
    ? { name: 'JSON', tokens, children: jsonParts(json), rest: 'text around it' }
    : { name: PART_NAMES[part], tokens };
}

function replyPart(call: Call, tokens: number, isStructured: boolean, syntax: ReplySyntax): Counted {
  // A reply counts in its larger form.
  const texts = isStructured
    ? [{ ...segmentPart({ part: 'other', text: call.structured ?? '' }, syntax), name: PART_NAMES.structured }]
    : segmentsOf(call, syntax.parts).map((segment) => segmentPart(segment, syntax));
  return { name: sourceOf(call), tokens, children: [...texts, { name: 'image', tokens: pictureTokens(call.reply) }] };
}

export function breakdownOf(name: string, conversations: Conversation[], syntax: ReplySyntax): Share {
  const ofUpfront = new Map<Upfront, Counted[]>();
  const parts = conversations.flatMap(({ upfront, calls }) => [
    ...getOrAdd(ofUpfront, upfront, () => upfrontParts(upfront, /(?<!SKILL)\.md$/.test(name))),
    ...calls.flatMap((call): Counted[] => {
      const cost = callCost(call, syntax);
      const reply = replyPart(call, cost.reply, cost.parts.structured > 0, syntax);
      return [
        { name: 'Requests', tokens: cost.request, children: [{ name: sourceOf(call), tokens: cost.request }] },
        { name: 'Replies', tokens: reply.tokens, children: [reply] },
      ];
    }),
  ]);
  return shareOf({ name, tokens: sum(parts.map(({ tokens }) => tokens)), children: parts });
}
