/** Steps as a scenario file, with remarks as comments between them. */
import { Document, isMap, isSeq, type Node } from 'yaml';
import { digitsOf } from '../../base/exact-json.js';
import { mapChildren, mapStrings } from '../../base/json.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { oneLine } from '../../base/text.js';
import { keptBy, type WrittenStep } from '../../spec/scenario/steps.js';

export const ADDRESS = /^https?:\/\/\S+$/;

function headingFor(source: string, hasPage: boolean): string {
  return ` A draft from ${source}. Before you replay it, write the task, and add ${hasPage ? '"see" steps' : '"shows"'} or checks.
 A secret is written as \${NAME}, and read from the environment. Look for any that toolmeter did not recognise.`;
}

/** A call's arguments, with a secret number masked, and a large integer in the form that YAML writes whole. */
function withNumbers(value: unknown, { maskForDraft }: Secrets): unknown {
  const within = (item: unknown): unknown => {
    const digits = digitsOf(item);
    if (digits && maskForDraft(digits) !== digits) return maskForDraft(digits);
    if (digits) return typeof item === 'number' ? item : BigInt(digits);
    return mapChildren(item, within);
  };
  return within(value);
}

/** A text among the items is a remark. It gives undefined when there is no step. */
export function draftYaml(
  items: (WrittenStep | string)[],
  { name, task, source, state }: Record<'name' | 'task' | 'source', string> & { state?: string },
  secrets: Secrets,
): string | undefined {
  const steps = items.filter((item) => typeof item !== 'string');
  if (steps.length === 0) return undefined;
  const addresses = steps
    .flatMap((step) => step.goto ?? step.newTab ?? [])
    .filter((url) => ADDRESS.test(url) && URL.canParse(url))
    .map((url) => new URL(url));
  const { origin = 'http://localhost:3000', hostname } = addresses[0] ?? {};
  const allow = [...new Set(addresses.map((url) => url.hostname))].filter((host) => host !== hostname);
  const site = steps.every((step) => step.do ?? step.call)
    ? undefined
    : { url: origin, allow: allow.length > 0 ? allow : undefined };
  const onSite = (text: string, key: unknown): string =>
    (key === 'goto' || key === 'newTab') && `${text}/`.startsWith(`${origin}/`)
      ? text.slice(origin.length) || '/'
      : text;
  secrets.findIn([task, items]);
  const { maskForDraft: mask } = secrets;
  const kept = steps.flatMap(keptBy);
  const texts = mapStrings({ format: 1, name, task, site, state, steps }, (text, path) => {
    const key = path.at(-1);
    const isOwn = key === '$integer' || (path.length === 1 && key === 'name');
    const escaped = onSite(text, key).replace(/\$\{[A-Za-z_]\w*\}/g, '$$$&');
    const isText = (name: string): boolean => path[0] === 'steps' && !kept.includes(name);
    return isOwn
      ? text
      : mask(escaped.replace(/\{\{(\w+)\}\}/g, (all, name: string) => (isText(name) ? `{{${all}}}` : all)));
  });
  const written = {
    ...texts,
    steps: texts.steps.map(({ call, ...step }) =>
      call ? { call: { ...call, args: withNumbers(call.args, secrets) } } : step,
    ),
  };
  const document = new Document(written, { aliasDuplicateObjects: false });
  document.commentBefore =
    headingFor(source, !!site) + (site && !hostname ? '\n No call gave the address of the site: set it.' : '');
  const list = document.get('steps');
  const nodes = (isSeq(list) ? (list.items as Node[]) : []).values();
  let comments: string[] = [];
  for (const item of items) {
    if (typeof item === 'string') {
      comments.push(` ${oneLine(mask(item))}`);
      continue;
    }
    const node = nodes.next().value;
    if (!isMap(node)) continue;
    const fields = node.items[0]?.value;
    if (isMap(fields)) fields.flow = true;
    node.commentBefore = comments.join('\n') || undefined;
    comments = [];
  }
  document.comment = comments.join('\n') || null;
  return document.toString({ lineWidth: 0 });
}
