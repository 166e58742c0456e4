/** What would make a server's tool definitions smaller. */
import { type JsonObject, objectIn, textIn } from '../../base/json.js';
import { getOrAdd } from '../../base/lists.js';
import { counted, listed } from '../../base/numbers.js';
import type { ToolDefinition } from '../../wire/message.js';
import { type Change, type Evidence, type Finder, inUpfront, mapChanged, someOf, Tally, upfrontsIn } from './change.js';
import {
  isSafeIntegerBound,
  mapSchemas,
  type SchemaEdit,
  without,
  withoutBoilerplate,
  withoutUnusedDefinitions,
} from './schemas.js';

const LARGE_ENUM = 20;
const SHORTEST_FRAGMENT = 80;
/** In characters: what counts as long, and what is kept. */
const TOOL_DESCRIPTION = { long: 400, kept: 200 };
const PARAMETER_DESCRIPTION = { long: 200, kept: 100 };
/** After this many findings of one kind, the rest are one finding. */
const MOST_SINGLE = 3;

type ToolEdit = (tool: ToolDefinition) => ToolDefinition;

function toolsIn(evidence: Evidence): ToolDefinition[] {
  return [
    ...new Map(
      upfrontsIn(evidence).flatMap(({ tools = [] }) => tools.map((tool) => [tool.name, tool] as const)),
    ).values(),
  ];
}

/** `newEdit` is called once for each list of tools. */
function inTools(newEdit: () => ToolEdit): Change['apply'] {
  return inUpfront((upfront) => {
    const edit = newEdit();
    const tools = mapChanged(upfront.tools ?? [], (tool) => {
      const edited = edit(tool);
      return JSON.stringify(edited) === JSON.stringify(tool) ? tool : edited;
    });
    return tools === upfront.tools || !upfront.tools ? upfront : { ...upfront, tools };
  });
}

function ofSchema(edit: (schema: JsonObject, tool: ToolDefinition) => JsonObject): ToolEdit {
  return (tool) => ({ ...tool, input_schema: edit(objectIn(tool.input_schema), tool) });
}

function everywhere(edit: SchemaEdit): ToolEdit {
  return ofSchema((schema) => mapSchemas(schema, edit));
}

/** The tools that an edit shortens, by how much. */
function shortenedBy(edit: ToolEdit, evidence: Evidence): Tally {
  const tally = new Tally();
  for (const tool of toolsIn(evidence))
    tally.add(tool.name, JSON.stringify(tool).length - JSON.stringify(edit(tool)).length);
  return tally;
}

/** The largest few, each alone, and then all the others together. */
function singlesThenRest<T>(items: T[]): T[][] {
  return [...items.slice(0, MOST_SINGLE).map((item) => [item]), items.slice(MOST_SINGLE)].filter(
    ({ length }) => length > 0,
  );
}

export const unusedDefinitions: Finder = (evidence) => {
  const edit = ofSchema((schema, { description }) => withoutUnusedDefinitions(schema, description));
  const tools = shortenedBy(edit, evidence);
  const advice = 'Remove the $defs that the tool never refers to.';
  return tools.text
    ? [{ kind: 'unused-defs', subject: `$defs in ${tools.text}`, advice, lossless: true, apply: inTools(() => edit) }]
    : [];
};

export const boilerplate: Finder = (evidence) => {
  const keys = new Set<string>();
  const edit = ofSchema((schema, { name }) => withoutBoilerplate(schema, name, (key) => keys.add(key)));
  const { length } = shortenedBy(edit, evidence).names;
  const subject = `${listed([...keys])} in ${counted(length, 'definition')}`;
  const advice = 'Leave these keys out wherever they tell the model nothing new.';
  return length > 0 ? [{ kind: 'boilerplate-keys', subject, advice, lossless: true, apply: inTools(() => edit) }] : [];
};

export const integerBounds: Finder = (evidence) => {
  const edit = everywhere((schema) => without(schema, isSafeIntegerBound));
  const tools = shortenedBy(edit, evidence).text;
  const change: Change = {
    kind: 'integer-bounds',
    subject: `The range of all safe integers, as minimum or maximum in ${tools}`,
    advice: 'Leave these bounds out, if the server refuses a larger number by itself.',
    lossless: false,
    apply: inTools(() => edit),
  };
  return tools ? [change] : [];
};

interface Fragment {
  json: string;
  name: string;
  tools: string[];
}

/** Each distinct value that `pick` finds in the schemas, with a tool's name for every time that it occurs. */
function fragmentsIn(evidence: Evidence, pick: (schema: JsonObject, isParameter: boolean) => unknown): Fragment[] {
  const found = new Map<string, Fragment>();
  for (const tool of toolsIn(evidence)) {
    mapSchemas(objectIn(tool.input_schema), (schema, name, isParameter) => {
      const json = JSON.stringify(pick(schema, isParameter) ?? '');
      if (json !== '""') getOrAdd(found, json, () => ({ json, name, tools: [] })).tools.push(tool.name);
      return schema;
    });
  }
  return [...found.values()].sort((a, b) => b.json.length * b.tools.length - a.json.length * a.tools.length);
}

function fragmentsText(fragments: Fragment[], noun: string): string {
  const [only] = fragments;
  if (only && fragments.length === 1) return `"${only.name}" in ${someOf(only.tools)}`;
  return `${counted(fragments.length, `more ${noun}`)}, such as "${only?.name}"`;
}

export const largeEnums: Finder = (evidence) => {
  const all = fragmentsIn(evidence, ({ enum: values }) =>
    Array.isArray(values) && values.length >= LARGE_ENUM ? values : undefined,
  );
  return singlesThenRest(all).map((fragments) => {
    const lists = new Set(fragments.map(({ json }) => json));
    const edit = everywhere((schema) =>
      without(schema, (key, value) => key === 'enum' && lists.has(JSON.stringify(value))),
    );
    return {
      kind: 'large-enum',
      subject: `The values of ${fragmentsText(fragments, 'parameter')}`,
      advice: 'Drop the list, check the value in the server, and name the valid ones in its error.',
      lossless: false,
      apply: inTools(() => edit),
    };
  });
};

export const repeatedSchemas: Finder = (evidence) => {
  const all = fragmentsIn(evidence, (schema, isParameter) => (isParameter ? schema : undefined)).filter(
    ({ json, tools }) => json.length >= SHORTEST_FRAGMENT && new Set(tools).size > 1,
  );
  // A part of a repeated fragment is no finding of its own, unless it occurs elsewhere too.
  const outer = all.filter(
    (part) =>
      !all.some(
        ({ json, tools }) =>
          json.length > part.json.length && tools.length >= part.tools.length && json.includes(part.json),
      ),
  );
  return singlesThenRest(outer).map((fragments) => ({
    kind: 'repeated-schema',
    subject: fragmentsText(fragments, 'parameter'),
    advice:
      'Describe it in one tool, and give only its type in the others. A host that defers tools may not load that one.',
    lossless: false,
    apply: inTools(() => {
      const isSeen = new Map(fragments.map(({ json }) => [json, false]));
      return everywhere((schema, _, isParameter) => {
        const json = isParameter ? JSON.stringify(schema) : '';
        if (isSeen.get(json)) return without(schema, (key) => key !== 'type');
        if (isSeen.has(json)) isSeen.set(json, true);
        return schema;
      });
    }),
  }));
};

/** The first sentence, and those after it that still fit. */
function opening(text: string, { long, kept }: typeof TOOL_DESCRIPTION): string {
  if (text.length <= long) return text;
  const ends = [...text.trim().matchAll(/(?<!\b(?:e\.g|i\.e|etc))[.!?](?=\s)|。|\S(?=\n\n)/g)].map(
    ({ index }) => index + 1,
  );
  return text.trim().slice(0, ends.findLast((end) => end <= kept) ?? ends[0]);
}

export const longDescriptions: Finder = (evidence) => {
  const ofTool: ToolEdit = (tool) => ({
    ...tool,
    description: tool.description && opening(tool.description, TOOL_DESCRIPTION),
  });
  const ofParameters = everywhere((schema) =>
    textIn(schema.description)
      ? { ...schema, description: opening(textIn(schema.description), PARAMETER_DESCRIPTION) }
      : schema,
  );
  const changeOf = (subject: string, { kept }: typeof TOOL_DESCRIPTION, edit: ToolEdit): Change => ({
    kind: 'long-description',
    subject,
    advice: `Keep the opening sentences, about ${kept} characters, if the model can choose well without the rest.`,
    lossless: false,
    apply: inTools(() => edit),
  });
  const parameters = shortenedBy(ofParameters, evidence).text;
  return [
    ...singlesThenRest(shortenedBy(ofTool, evidence).names).map((names) =>
      changeOf(`The description of ${someOf(names)}`, TOOL_DESCRIPTION, (tool) =>
        names.includes(tool.name) ? ofTool(tool) : tool,
      ),
    ),
    ...(parameters ? [changeOf(`Parameter descriptions in ${parameters}`, PARAMETER_DESCRIPTION, ofParameters)] : []),
  ];
};
