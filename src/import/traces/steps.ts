/** A Playwright trace, as the steps of a draft scenario and remarks on what was left out. */
import { isObject, type JsonObject, objectIn, textIn } from '../../base/json.js';
import { counted } from '../../base/numbers.js';
import { limitMatching } from '../../base/pattern.js';
import type { Secrets } from '../../base/secrets/secrets.js';
import { excerpt } from '../../base/text.js';
import { tidy } from '../../recording/reply/search.js';
import type { ElementTarget } from '../../recording/reply/target.js';
import { MAX_STEPS } from '../../spec/scenario/schema.js';
import { stepSchema, type WrittenStep } from '../../spec/scenario/steps.js';
import { VIEWPORT } from '../../system/browser.js';
import { Untranslatable } from '../drafts/steps.js';
import type { Trace, TracedCall } from './archive.js';
import { elementsIn } from './dom.js';
import { type Marked, markedElement, targetOf, targetOfSelector } from './locator.js';
import { textIn as shownText } from './roles.js';

/** Setting up, and waiting, which the replay does by itself. */
const IMPLIED =
  /^(Browser|BrowserType|Tracing|LocalUtils)\.|\.(newPage|close|dispose|waitForTimeout|waitForEventInfo|__waitInfo__|updateSubscription|setDefault\w+)$/;
const PLAIN: Record<string, string> = { goBack: 'back', goForward: 'forward', reload: 'reload' };
const ON_ELEMENT: Record<string, string> = {
  click: 'click',
  tap: 'click',
  dblclick: 'doubleClick',
  hover: 'hover',
  check: 'check',
  uncheck: 'uncheck',
  fill: 'fill',
  type: 'type',
  selectOption: 'select',
};

function optionLabel({ options }: JsonObject, marked: Marked | undefined): string {
  const [option, ...others] = [options].flat().map(objectIn);
  const value = textIn(option?.valueOrLabel ?? option?.value);
  const listed = marked && elementsIn(marked.element).filter(({ tag }) => tag === 'option');
  const element =
    typeof option?.index === 'number'
      ? listed?.[option.index]
      : listed?.find(({ attributes }) => value && attributes.value === value);
  const label = element ? tidy(shownText(element)) : textIn(option?.label) || value;
  if (others.length > 0 || !label) throw new Untranslatable('a step chooses one option, by its label');
  return label;
}

function elementStep(verb: string, call: TracedCall): JsonObject {
  const { params } = call;
  const marked = markedElement(call);
  if ([params.modifiers].flat().some(Boolean) || params.position || params.button === 'middle')
    throw new Untranslatable('no step takes a modifier, a position or the middle button');
  const target = targetOf(textIn(params.selector), marked);
  if (verb === 'select') return { select: { ...target, value: optionLabel(params, marked) } };
  if (verb === 'fill' || verb === 'type') return { [verb]: { ...target, value: params.value ?? params.text } };
  return { [params.button === 'right' ? 'rightClick' : params.clickCount === 2 ? 'doubleClick' : verb]: target };
}

/** The words that a test's pattern asked for: the pattern itself if it is plain text, or else what it found. */
function matchedText(pattern: string, call: TracedCall, flags: string): string {
  const plain = pattern.replace(/^\^|(?<!\\)\$$/g, '');
  if (/^([^\\^$.*+?()[\]{}|]|\\\W)*$/.test(plain)) return tidy(plain.replace(/\\(\W)/g, '$1'));
  const marked = markedElement(call);
  const text = marked ? tidy(shownText(marked.element)) : '';
  return limitMatching(
    [pattern],
    text,
    () => new RegExp(pattern, flags.includes('i') ? 'i' : '').exec(text)?.[0] ?? '',
  );
}

function assertionSteps(call: TracedCall): JsonObject[] {
  const { selector, state = 'visible', expression = `to.be.${textIn(state)}`, isNot, expectedText } = call.params;
  const textOf = ({ string, regexSource, regexFlags }: JsonObject): string =>
    tidy(textIn(string)) || matchedText(textIn(regexSource), call, textIn(regexFlags));
  const texts = [expectedText].flat().map(objectIn).map(textOf);
  if (/^to\.(have|contain)\.text/.test(textIn(expression)) && !isNot && texts.length > 0 && texts.every(Boolean))
    return texts.map((see) => ({ see }));
  if (!/^to\.be\.(visible|hidden|detached)$/.test(textIn(expression)))
    throw new Untranslatable('only an assertion that a text is shown, or is gone, has a step');
  const written = targetOfSelector(textIn(selector));
  const wordsOf = ({ name, text, contains, label }: ElementTarget = {}): string | undefined =>
    name ?? text ?? contains ?? label;
  if ((expression === 'to.be.visible') === !!isNot) {
    if (!written) throw new Untranslatable('no tool can find an element by that selector');
    return [{ gone: written.role || written.within ? written : (wordsOf(written) ?? written) }];
  }
  const see =
    (wordsOf(written) ?? matchedText(written?.matches ?? '', call, 'i')) ||
    wordsOf(targetOf(textIn(selector), markedElement(call)));
  if (!see) throw new Untranslatable('its element has no text of its own to see');
  return [{ see }];
}

function stepsOf(call: TracedCall, focused: unknown, baseUrl: string | undefined): JsonObject[] {
  const [{ params, name }, method = ''] = [call, call.name.split('.')[1]];
  if (name.startsWith('Frame.') && ON_ELEMENT[method]) return [elementStep(ON_ELEMENT[method], call)];
  if (PLAIN[method]) return [{ [PLAIN[method]]: {} }];
  switch (name) {
    case 'Frame.goto':
      return [{ goto: URL.parse(textIn(params.url), baseUrl)?.href ?? params.url }];
    case 'Frame.press': {
      const isFocused = params.selector === focused || params.selector === 'body';
      const target = isFocused ? undefined : targetOf(textIn(params.selector), markedElement(call));
      if (target && !target.label && !/textbox|searchbox|combobox/.test(target.role ?? ''))
        throw new Untranslatable('no step gives that element the focus without clicking it');
      return [...(target ? [{ click: target }] : []), { press: params.key }];
    }
    case 'Page.keyboardPress':
      return [{ press: params.key }];
    case 'Frame.expect':
    case 'Frame.waitForSelector':
      return assertionSteps(call);
    case 'Frame.dragAndDrop':
      return [
        { drag: { from: targetOf(textIn(params.source), undefined), to: targetOf(textIn(params.target), undefined) } },
      ];
    case 'Page.mouseClick':
      return [{ clickAt: { x: params.x, y: params.y } }];
    case 'Page.setViewportSize':
      return [{ resize: params.viewportSize }];
    case 'Page.screenshot':
      return [{ screenshot: params.fullPage ? { fullPage: true } : {} }];
    case 'Dialog.accept':
    case 'Dialog.dismiss':
      return [{ dialog: { accept: method === 'accept', text: params.promptText } }];
    default:
      throw new Untranslatable(
        /^Route\.|Interception/.test(name)
          ? 'a mock needs a "route" step, written by hand'
          : 'no step stands for this call',
      );
  }
}

const STATE_FILE = 'auth.json';

/** The file for a draft's `state`, if the test began signed in. Its cookies are secrets, so they are not copied. */
export function stateFileOf({ contexts, firstRequest }: Trace): string | undefined {
  return firstRequest?.hasCookie || contexts.some(({ storageState }) => storageState) ? STATE_FILE : undefined;
}

function setUpRemarks(trace: Trace): string[] {
  const { contexts, damagedLines } = trace;
  const sizes = contexts.map(({ viewport }) => viewport).filter(isObject);
  return [
    !!stateFileOf(trace) &&
      `The test began signed in, so the draft has a "state". Copy the test's storageState to ${STATE_FILE}, beside the draft.`,
    sizes.some(({ width, height }) => width !== VIEWPORT.width || height !== VIEWPORT.height) &&
      'The test had another viewport: add a "resize" step if the page depends on it.',
    damagedLines > 0 && `${counted(damagedLines, 'damaged line')} of the trace could not be read.`,
  ].filter((remark) => remark !== false);
}

function shown({ name, params: { selector, expression, url } }: TracedCall): string {
  return excerpt([name.split('.')[1], selector, url, expression].map(textIn).filter(Boolean).join(' '), 120);
}

/** The field's type or its selector shows a password, whatever the language of its label. */
function typedPassword(call: TracedCall): string | undefined {
  const { selector, value, text } = call.params;
  if (!/^Frame\.(fill|type)$/.test(call.name)) return undefined;
  const { type, autocomplete } = markedElement(call)?.element.attributes ?? {};
  return /passw(or)?d/i.test(`${type ?? textIn(selector)} ${autocomplete}`) ? textIn(value ?? text) : undefined;
}

export function itemsOf(trace: Trace, secrets: Secrets): (WrittenStep | string)[] {
  for (const value of trace.calls.map(typedPassword)) if (value) secrets.addFound({ name: 'password', value });
  const items: (WrittenStep | string)[] = setUpRemarks(trace);
  const baseUrl = trace.contexts.map(({ baseURL }) => textIn(baseURL)).find(Boolean);
  const tabs: string[] = [];
  let [tab, focused]: [string?, unknown?] = [];
  for (const [index, call] of trace.calls.filter(({ name }) => !IMPLIED.test(name)).entries()) {
    try {
      if (call.failed) throw new Untranslatable('it failed');
      let steps = stepsOf(call, focused, baseUrl);
      const { pageId } = call;
      if (pageId && pageId !== tab) {
        const isNew = !tabs.includes(pageId) && tabs.push(pageId);
        if (tab)
          steps =
            isNew && steps[0]?.goto ? [{ newTab: steps[0].goto }] : [{ selectTab: tabs.indexOf(pageId) }, ...steps];
        tab = pageId;
      }
      const checked = steps.map((step) => stepSchema.safeParse(step).data);
      if (checked.includes(undefined)) throw new Untranslatable('its arguments do not make a whole step');
      if (items.length + steps.length > MAX_STEPS) return [...items, `The draft ends here, at ${MAX_STEPS} steps.`];
      items.push(...(checked as WrittenStep[]));
      if (/\.(fill|type|click|press)$/.test(call.name)) focused = call.params.selector;
    } catch (error) {
      if (!(error instanceof Untranslatable)) throw error;
      items.push(`Call ${index + 1}, ${shown(call)}: left out, as ${error.message}.`);
    }
  }
  return items;
}
