/** What a step expects of its replies. */
import { Failure } from '../../../base/errors.js';
import { excerpt } from '../../../base/text.js';
import type { Call } from '../../../recording/call.js';
import { tidy } from '../../../recording/reply/search.js';
import type { Step } from '../../../spec/scenario/scenario.js';
import { textOf } from '../../../wire/message.js';
import { findInReplies, inlineImages, type Session } from '../../session.js';
import { fieldIn } from './fields.js';
import type { Kept } from './kept.js';

export function readReplies({ shows, keep = {} }: Step, calls: Call[], session: Session, kept: Kept): void {
  if (shows === undefined && Object.keys(keep).length === 0) return;
  const text = calls.map((call) => session.withoutEcho(call)).join('\n');
  const had = `It had: ${excerpt(text, 300) || 'nothing'}`;
  if (shows !== undefined && !tidy(text).includes(tidy(kept.fill(shows)))) {
    throw new Failure(`the reply did not hold ${JSON.stringify(shows)}. ${had}`);
  }
  const forms = calls.flatMap(({ reply, structured = '' }) => [...reply.map((block) => textOf([block])), structured]);
  for (const [name, wanted] of Object.entries(keep)) {
    const isPattern = typeof wanted === 'string';
    const found = isPattern
      ? findInReplies(calls, wanted)
      : forms.map((form) => fieldIn(form, wanted.field)).find((value) => value !== undefined);
    const missing = isPattern ? `nothing in the reply matches /${wanted}/` : `the reply has no field "${wanted.field}"`;
    if (found === undefined) throw new Failure(`${missing}, to keep as ${name}. ${had}`);
    kept.set(name, found, calls.at(-1));
  }
}

/** The pictures that a step took. If the agent must see one that is only linked, it pays to read it. */
export async function picturesOf(step: Step, index: number, calls: Call[], session: Session): Promise<Buffer[]> {
  const pictures = calls.flatMap(inlineImages);
  if (pictures.length > 0) return pictures;

  const links = calls.flatMap((call) => session.imageLinks(call));
  const paths = links.length > 0 ? links : [step.args.file].filter((file) => typeof file === 'string');
  if (paths.length === 0) throw new Failure('the tool reported success, and gave neither a picture nor a link to one.');
  for (const path of new Set(paths)) {
    pictures.push(session.open(path));
    if (!step.view) continue;
    const { reply } = await session.read(path, 'image', { step: index, verb: step.verb });
    if (reply[0]?.type !== 'image') throw new Failure(`${path} is not a picture.`);
  }
  return pictures;
}
