/** From a traced call's selector, such as `internal:role=button[name="Save"i] >> nth=0`, to a target. */
import { jsonIn } from '../../base/json.js';
import { chosen, type ElementTarget } from '../../recording/reply/target.js';
import type { PageTree } from '../../recording/reply/tree.js';
import { checkRole } from '../../spec/scenario/roles.js';
import { uniqueTarget } from '../../capture/agents/scripted/spellings.js';
import { Untranslatable } from '../drafts/steps.js';
import type { TracedCall } from './archive.js';
import { type Element, elementsIn } from './dom.js';
import { treeOf } from './roles.js';

const MARK = '__playwright_target__';
const QUOTED = String.raw`"(?:[^"\\]|\\.)*"`;
const WORDS = String.raw`${QUOTED}[is]?|/(?:[^/\\]|\\.)+/[a-z]*`;
const PART = new RegExp(String.raw`(?:${QUOTED}|(?! >> ).)+`, 'gs');
const ROLE = new RegExp(
  String.raw`^(?:internal:)?role=(\w+)(?:\[level=\d\])?(?:\[name=(${WORDS})\])?(?:\[level=\d\])?$`,
);
const PLACEHOLDER = new RegExp(String.raw`^internal:attr=\[placeholder=(${WORDS})\]$`);

export interface Marked {
  element: Element;
  tree: PageTree;
  index: number;
}

/** The element that the call acted on. Its first document is from before the element was found. */
export function markedElement({ id, documents }: TracedCall): Marked | undefined {
  for (const documentOf of [...documents.slice(1), ...documents.slice(0, 1)]) {
    const root = documentOf();
    const [element, other] = root
      ? elementsIn(root).filter(({ attributes }) => [id, ''].includes(attributes[MARK] ?? '-'))
      : [];
    const found = root && element && !other ? { element, ...treeOf(root, element) } : undefined;
    if (found && found.index >= 0) return found;
  }
  return undefined;
}

/** Playwright takes `"Save"i` as a part of the name, in any case. */
function wordsAs(whole: 'name' | 'text', written: string): ElementTarget {
  if (written.startsWith('/')) return { matches: written.slice(1, written.lastIndexOf('/')) };
  const text = written.startsWith('"') ? String(jsonIn(written.replace(/[is]$/, ''))) : written;
  return { [written.endsWith('"i') || !written.startsWith('"') ? 'contains' : whole]: text };
}

function targetOfPart(part: string): ElementTarget | undefined {
  const [, role, name] = ROLE.exec(part) ?? [];
  if (role) return checkRole(role) ? undefined : { role, ...(name && wordsAs('name', name)) };
  const [, engine, written = ''] = /^(?:internal:)?(text|label)=(.+)$/s.exec(part) ?? [];
  if (engine === 'text') return wordsAs('text', written);
  const { name: exact, contains = exact } = wordsAs('name', engine ? written : (PLACEHOLDER.exec(part)?.[1] ?? ''));
  return contains ? { label: contains } : undefined;
}

/** Undefined when a part of it, such as CSS or a test id, is nothing that a snapshot shows. */
export function targetOfSelector(selector: string): ElementTarget | undefined {
  const parts = selector.replace(/^.*internal:control=enter-frame >> /s, '').match(PART) ?? [];
  let target: ElementTarget | undefined;
  for (const part of parts.map((each) => each.replace(/^>> /, '').trim()).filter((each) => each !== 'visible=true')) {
    const nth = /^nth=(\d+)$/.exec(part)?.[1];
    const filter = /^internal:has-text=(.+)$/s.exec(part)?.[1];
    const isBare = target && Object.keys(target).every((key) => key === 'role' || key === 'within');
    const own = targetOfPart(part);
    if (own) target = target ? { ...own, within: target } : own;
    else if (target && nth) target = { ...target, nth: Number(nth) };
    else if (isBare && filter) target = { ...target, ...wordsAs('name', filter.replace(/"s?$/, '"i')) };
    else return undefined;
  }
  return target;
}

/** The test's own words where they find the element, as its whole name if they are that. Otherwise the page's. */
export function targetOf(selector: string, marked: Marked | undefined): ElementTarget {
  const written = targetOfSelector(selector);
  if (!marked) {
    if (written) return written;
    throw new Untranslatable(
      'no tool can find an element by that selector, and the trace has no snapshot of the element',
    );
  }
  const { tree, index } = marked;
  const finds = (target: ElementTarget): boolean => {
    const [found = -1, other] = chosen(tree, target);
    return other === undefined && (found === index || (!target.role && tree.ancestors(found).includes(index)));
  };
  const { contains, ...rest } = written ?? {};
  const whole =
    contains === undefined ? written : { role: rest.role, [rest.role ? 'name' : 'text']: contains, ...rest };
  const fitting = [whole, written].find((target) => target && finds(target));
  // Roles from the trace are approximate, so a role that the test itself used is trusted more.
  const own = fitting ?? (written?.role ? written : undefined);
  const withText = [...tree.nodes.keys()].filter(
    (at) => at >= index && at < (tree.ends[index] as number) && tree.at(at).text,
  );
  const isPlain = !tree.name(index) && withText.length === 1;
  const target = own ?? uniqueTarget(tree, isPlain ? (withText[0] as number) : index) ?? written;
  if (target) return target;
  throw new Untranslatable('its element has no role, name or text by which a tool could find it');
}
