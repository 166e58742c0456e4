/** A real run's browser calls, as a scenario for a person to finish. */

import { Document, isMap, isSeq, type Node } from 'yaml';
import { mapStrings } from '../../../base/json.js';
import { listed } from '../../../base/numbers.js';
import type { Masker } from '../../../base/secrets.js';
import { shellWord } from '../../../base/shell-words.js';
import { excerpt, oneLine } from '../../../base/text.js';
import type { Call } from '../../../recording/call.js';
import { MAX_STEPS } from '../../../spec/scenario/schema.js';
import type { WrittenStep } from '../../../spec/scenario/steps.js';
import { type View, viewIn } from '../../agents/scripted/needs.js';
import type { Dialect } from '../tools/dialect.js';
import { type Action, ownReading, type Recognised } from '../tools/recogniser.js';
import { stepsOf, Untranslatable } from './steps.js';

const MOST_VIEWS = 50;
const ADDRESS = /^https?:\/\/\S+$/;
const HEADING = ` A draft from a real agent's run. Before you replay it, write the task, and add "see" steps or checks.
 It holds what the agent typed: put \${NAME} in place of a password, to read it from the environment.`;

interface DraftItem {
  steps: WrittenStep[];
  /** What was left out or guessed. */
  remark?: string;
}

function shown({ made }: Action): string {
  return excerpt(
    'words' in made ? made.words.map(shellWord).join(' ') : `${made.tool} ${JSON.stringify(made.args)}`,
    100,
  );
}

function translate(action: Action, dialect: Dialect, views: View[]): DraftItem {
  const { made, match } = action;
  if (!match) {
    // Tools have more names for opening a page than their driver files list.
    const [, address = '', ...more] = 'words' in made ? made.words : [];
    if (!ADDRESS.test(address) || more.length > 0) throw new Untranslatable('no step stands for this call');
    return { steps: [{ goto: address }], remark: 'taken for "goto", since its one argument is an address' };
  }
  const steps = stepsOf(match.form, match.values, dialect, views);
  const dropped = steps.length > 0 && match.extras.length > 0;
  return { steps, remark: dropped ? `written without ${listed(match.extras.map((name) => `"${name}"`))}` : undefined };
}

function needsLook(step: WrittenStep | undefined): boolean {
  const [fields] = Object.values(step ?? {});
  return (
    step?.snapshot !== undefined || (typeof fields === 'object' && !!fields && ('role' in fields || 'to' in fields))
  );
}

export class Draft {
  /** One for each call to the tool. */
  private readonly entries: DraftItem[] = [];
  private views: View[] = [];
  private length = 0;

  follow(call: Call, known: Recognised): void {
    const reading = ownReading(known);
    if (!reading || !known.dialect || this.length > MAX_STEPS) return;
    for (const action of known.actions) this.add(action, call, known.dialect);
    const view = viewIn({ ...call, verb: reading.verb }, reading.syntax);
    const isWhole = view?.scope === 'page' && reading.verb !== 'find';
    if (view)
      this.views = isWhole ? [view] : [...this.views.slice(0, 1), ...this.views.slice(1).slice(-MOST_VIEWS), view];
  }

  /** Everything that could not be translated, or only in part. */
  remarks(): string[] {
    return this.entries.flatMap(({ remark }) => remark ?? []);
  }

  /** Undefined when no call became a step. */
  toYaml(name: string, task: string, mask: Masker): string | undefined {
    const all = this.entries.flatMap(({ steps, remark }) => [...(remark ? [remark] : []), ...steps]);
    // The replay's agent looks by itself when the next step needs an element.
    const items = all.filter((item, index) => {
      if (typeof item === 'string' || !item.snapshot) return true;
      return !needsLook(all.slice(index + 1, index + MOST_VIEWS).find((next) => typeof next !== 'string'));
    });
    const steps = items.filter((item) => typeof item !== 'string');
    if (steps.length === 0) return undefined;
    const addresses = steps
      .flatMap((step) => step.goto ?? step.newTab ?? [])
      .filter((url) => ADDRESS.test(url) && URL.canParse(url))
      .map((url) => new URL(url));
    const { origin = 'http://localhost:3000', hostname } = addresses[0] ?? {};
    const allow = [...new Set(addresses.map((url) => url.hostname))].filter((host) => host !== hostname);
    const site = steps.every((step) => step.do)
      ? undefined
      : { url: origin, allow: allow.length > 0 ? allow : undefined };
    const onSite = (text: string, key: unknown): string =>
      (key === 'goto' || key === 'newTab') && `${text}/`.startsWith(`${origin}/`)
        ? text.slice(origin.length) || '/'
        : text;
    const written = mapStrings({ format: 1, name, task, site, steps }, (text, path) =>
      mask(onSite(text, path.at(-1)).replace(/\$\{[A-Za-z_]\w*\}/g, '$$$&')),
    );
    const document = new Document(written, { aliasDuplicateObjects: false });
    document.commentBefore = HEADING + (site && !hostname ? '\n No call gave the address of the site: set it.' : '');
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

  private add(action: Action, call: Call, dialect: Dialect): void {
    let entry: DraftItem;
    try {
      if (call.isError) throw new Untranslatable('it failed');
      entry = translate(action, dialect, this.views);
      this.length += Math.max(1, entry.steps.length);
      if (this.length > MAX_STEPS) throw new Untranslatable(`the draft ends here, at ${MAX_STEPS} steps`);
      // A verb of several calls takes the place of the earlier ones.
      const earlier = (action.match?.form.calls.length ?? 1) - 1;
      this.entries.splice(this.entries.length - earlier, earlier);
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      entry = { steps: [], remark: `left out, as ${error.message}` };
      this.length++;
    }
    this.entries.push({
      ...entry,
      remark: entry.remark && `Turn ${call.step + 1}, ${shown(action)}: ${entry.remark}.`,
    });
  }
}
