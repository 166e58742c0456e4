/** How a host names, lists and defers a server's tools, and what it does with its instructions. */
import { filled } from '../../../base/text.js';
import type { HostRequest, HostRun } from '../../../recording/host-run.js';
import { hostedToolName, ownExchange, runningScript } from '../hosted-call.js';
import { type ProfileDraft, type Shown, shownIn } from './draft.js';
import { firstIndex, KEYWORDS, keptOf, longText, SERVER, serverWith, toolName } from './samples.js';

const FEW = 6;
const MANY = 48;
const LONG_TEXT = 18_000;

type FirstRequest = (count: number) => Promise<HostRequest>;

function shownFirst({ prompt }: HostRequest): Shown {
  return { ...shownIn(prompt.messages), tools: prompt.tools };
}

function allText({ text, tools }: Shown): string {
  return [text, ...tools.flatMap(({ name, description }) => [name, description])].join('\n');
}

/** A search that works before the host's name for a tool is known. */
function blindSearch(draft: ProfileDraft, run: HostRun): Promise<Shown> {
  const { code, toolSearch } = draft.fields;
  if (code)
    return draft.play(
      run,
      runningScript(code, filled(code.lookUps.names, { server: JSON.stringify(SERVER.replace('-', '_')) })),
    );
  draft.expect(toolSearch, "show the probe's tools to its model");
  return draft.play(run, ownExchange(toolSearch, toolName(1), ''));
}

async function measureNaming(draft: ProfileDraft, first: HostRequest): Promise<void> {
  const server = SERVER.replace('-', '[-_]');
  const fullName = new RegExp(`[\\w-]*${server}[\\w-]*${toolName(1)}`);
  let shown = shownFirst(first);
  if (!fullName.test(allText(shown))) shown = await draft.run(serverWith(FEW), (run) => blindSearch(draft, run));
  const namespace = shown.tools.find(({ name }) => new RegExp(`${server}$`).test(name));
  const name = fullName.exec(allText(shown))?.[0] ?? (namespace && `${namespace.name}.${toolName(1)}`);
  draft.expect(name, "show the probe's tools to its model");
  draft.fields.toolName = name.replace(new RegExp(server), '{server}').replace(toolName(1), '{tool}');
  draft.fields.replacesHyphens = !name.includes(SERVER) || undefined;
}

/** Returns the fewest tools with which a server is deferred. It is above `MANY` if none is. */
async function measureDeferral(draft: ProfileDraft, first: FirstRequest): Promise<number> {
  const { fields, launch } = draft;
  const isDeferred = async (count: number): Promise<boolean> =>
    !(await first(count)).prompt.tools.some(({ name }) => name.endsWith(toolName(1)));
  if (!(await isDeferred(MANY))) return Infinity;
  const from = (await isDeferred(FEW)) ? 0 : FEW + (await firstIndex(MANY - FEW, (index) => isDeferred(FEW + index)));
  const search = fields.code ? { name: fields.code.name, argument: 'script' } : launch.tools.search;
  draft.expect(search, "show the probe's tools to its model");
  fields.toolSearch = { ...search, listsNames: false, fromTools: from || undefined };
  return from;
}

/** Splits what two first requests leave unexplained into a part for the server and a part for each tool. */
async function measureListing(
  draft: ProfileDraft,
  first: FirstRequest,
  sizes: [number, number],
  isDeferred: boolean,
): Promise<void> {
  const excess = async (count: number): Promise<number> => draft.excessInFirst(await first(count), serverWith(count));
  const small = await excess(sizes[0]);
  const large = await excess(sizes[1]);
  const each = (large - small) / (sizes[1] - sizes[0]);
  draft.add(isDeferred ? 'deferredTool' : 'tool', each);
  draft.add(isDeferred ? 'deferredServer' : 'server', small - each * sizes[0]);
}

/** With a long description and long instructions. */
async function measureCuts(draft: ProfileDraft): Promise<void> {
  const [description = '', instructions = ''] = ['D', 'I'].map((mark) =>
    longText(LONG_TEXT).replaceAll('L', mark).replaceAll('\n', ' ').trim(),
  );
  const subject = serverWith(MANY, instructions);
  Object.assign(subject.upfront.tools?.[0] ?? {}, { description });
  const search = draft.loadingOf(subject, [0]);
  const [first, found] = await draft.run(
    subject,
    async (run) => [shownFirst(run.first), search && (await draft.play(run, search))] as const,
  );
  const limitOn = async (text: string, shown: Shown): Promise<number | null> =>
    allText(shown).includes(text) ? null : keptOf(text, allText(shown));
  const descriptionLimit = await limitOn(description, found ?? first);
  draft.expect(descriptionLimit !== 0, "show a tool's description", found?.text);
  const schema = (found ?? first).tools.find(({ name }) => name.endsWith(toolName(0)))?.input_schema;
  const dropped = KEYWORDS.filter((keyword) => schema && !JSON.stringify(schema).includes(keyword));
  draft.fields.closesSchemas = schema?.additionalProperties === false || undefined;
  Object.assign(draft.fields, {
    descriptionLimit,
    instructionsLimit: await limitOn(instructions, first),
    droppedKeywords: dropped[0] && dropped,
  });
  if (draft.fields.toolSearch && found)
    draft.fields.toolSearch.repeatsInstructions = allText(found).includes(instructions) || undefined;
}

async function measureSearch(draft: ProfileDraft): Promise<void> {
  const subject = serverWith(MANY);
  const [one = 0, four = 0] = await draft.run(subject, async (run) => {
    const excesses: number[] = [];
    for (const tools of [[1], [2, 3, 4, 5]]) {
      const search = draft.loadingOf(subject, tools);
      draft.expect(search, 'defer the tools');
      const outcome = await draft.play(run, search);
      draft.expect(
        tools.every((index) => allText(outcome).includes(toolName(index))),
        'find the tools that were asked for',
        outcome.text,
      );
      excesses.push(draft.excessIn(outcome, search));
    }
    return excesses;
  });
  draft.add('loadedTool', (four - one) / 3);
  draft.add('search', one - (four - one) / 3);
}

export async function measureDefinitions(draft: ProfileDraft): Promise<void> {
  const requests = new Map<number, HostRequest>();
  const first: FirstRequest = async (count) => {
    if (!requests.has(count)) requests.set(count, await draft.run(serverWith(count), (run) => run.first));
    return requests.get(count) as HostRequest;
  };
  const deferredFrom = await measureDeferral(draft, first);
  await measureNaming(draft, await first(FEW));
  const { toolSearch } = draft.fields;
  if (toolSearch) {
    const { text } = shownFirst(await first(MANY));
    const name = toolName(MANY - 1);
    toolSearch.listsNames =
      text.includes(hostedToolName(draft.pairing.host, SERVER, name)) || (text.includes(name) && 'bare');
  }
  await measureCuts(draft);
  if (deferredFrom > 0)
    await measureListing(draft, first, deferredFrom > MANY ? [FEW, MANY] : [2, deferredFrom - 1], false);
  if (toolSearch) {
    await measureListing(draft, first, deferredFrom > 0 ? [deferredFrom, 2 * MANY] : [FEW, MANY], true);
    await measureSearch(draft);
  }
  const instructed = serverWith(MANY, 'Check each item once.');
  draft.add('instructions', await draft.run(instructed, (run) => draft.excessInFirst(run.first, instructed)));
}
