/** A real run's calls to a browser tool or to an MCP server, as a scenario for a person to finish. */

import { textIn } from '../../base/json.js';
import { getOrAdd, largest } from '../../base/lists.js';
import { counted, listed } from '../../base/numbers.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { shellWord } from '../../base/shell-words.js';
import { excerpt } from '../../base/text.js';
import type { Call } from '../../recording/call.js';
import { MAX_STEPS } from '../../spec/scenario/schema.js';
import type { WrittenStep } from '../../spec/scenario/steps.js';
import { type View, viewIn } from '../../capture/agents/scripted/needs.js';
import { CallDraft } from './calls.js';
import { ADDRESS, draftYaml } from './scenario.js';
import type { Dialect } from '../../capture/recognise/dialect.js';
import { type MatchedCall, ownReading, type Recognised } from '../../capture/recognise/recogniser.js';
import { stepsOf, Untranslatable } from './steps.js';

const MOST_VIEWS = 50;

interface DraftItem {
  steps: WrittenStep[];
  /** What was left out or guessed. */
  remark?: string;
}

function shown({ made }: MatchedCall): string {
  return excerpt(
    'words' in made ? made.words.map(shellWord).join(' ') : `${made.name} ${JSON.stringify(made.args)}`,
    100,
  );
}

function translate(action: MatchedCall, dialect: Dialect, views: View[]): DraftItem {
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
  /** The name of the element that was clicked last, and so has the focus. */
  private clicked: string | undefined;
  /** By server, for those that no driver describes. */
  private readonly direct = new Map<string, CallDraft>();

  /** Only a step shows that a text was typed into a password's field, so every import follows the calls to a browser. */
  constructor(
    private readonly secrets: Secrets,
    private readonly takesCalls: 'all' | 'to a browser',
  ) {}

  follow(call: Call, known: Recognised, server?: string): void {
    if (server && !known.dialect && this.takesCalls === 'all')
      getOrAdd(this.direct, server, () => new CallDraft(this.secrets)).add(call);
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
    return this.items().filter((item) => typeof item === 'string');
  }

  /** The MCP server that the draft's `call` steps go to. A scenario is for one tool, so it is the one that was used most. */
  get server(): string | undefined {
    const hasSteps = this.entries.some(({ steps }) => steps.length > 0);
    return hasSteps ? undefined : largest([...this.direct], ([, { calls }]) => calls)?.[0];
  }

  /** Undefined when no call became a step. */
  toYaml(name: string, task: string): string | undefined {
    const all = this.items();
    // The replay's agent looks by itself when the next step needs an element.
    const items = all.filter((item, index) => {
      if (typeof item === 'string' || !item.snapshot) return true;
      return !needsLook(all.slice(index + 1, index + MOST_VIEWS).find((next) => typeof next !== 'string'));
    });
    return draftYaml(items, { name, task, source: "a real agent's run" }, this.secrets);
  }

  private items(): (WrittenStep | string)[] {
    const chosen = this.server;
    return [
      ...this.entries.flatMap(({ steps, remark }) => [...(remark ? [remark] : []), ...steps]),
      ...[...this.direct].flatMap(([server, draft]) =>
        server === chosen
          ? draft.items()
          : `${counted(draft.calls, 'call')} to the server ${server}: left out, as a scenario is for one tool.`,
      ),
    ];
  }

  /** Typing with no target has no step, and goes into the field that has the focus. */
  private findTypedSecret({ made, match }: MatchedCall): void {
    const words = 'words' in made ? made.words : [made.name, textIn(made.args.text)];
    if (!match?.values.ref && words.slice(0, -1).some((word) => /(type|insert)(_?text)?$/i.test(word)))
      this.secrets.findIn({ name: this.clicked, value: words.at(-1) });
  }

  private add(action: MatchedCall, call: Call, dialect: Dialect): void {
    let entry: DraftItem;
    this.findTypedSecret(action);
    try {
      if (call.isError) throw new Untranslatable('it failed');
      entry = translate(action, dialect, this.views);
      this.secrets.findIn(entry.steps);
      this.clicked = entry.steps.findLast(({ click }) => click)?.click?.name ?? this.clicked;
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
