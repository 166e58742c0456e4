/** What a host makes of a short reply, an image and a skill. */
import type { Call } from '../../../recording/call.js';
import type { HostRun, Subject } from '../../../recording/host-run.js';
import type { Addition } from '../../../spec/catalog/host.js';
import { textContent } from '../../../wire/message.js';
import { type ProfileDraft, type Observation, shownIn } from './draft.js';
import { blankImage, probeCall, SHORT_TEXT, SKILL, SKILL_DESCRIPTION, serverWith } from './samples.js';

const LARGE_IMAGE = { width: 2560, height: 1440 };
const STRUCTURED = '{"checked":true}';

/** `store` keeps what the profile does not explain, once all that the outcome shows has been put into it. */
type Play = (call: Call) => Promise<Observation & { store(place: Addition): void }>;

function player(draft: ProfileDraft, run: HostRun, subject: Subject): Play {
  return async (call) => {
    const outcome = await draft.play(run, draft.exchangeOf(call, subject));
    return { ...outcome, store: (place) => draft.add(place, draft.excessIn(outcome, draft.exchangeOf(call, subject))) };
  };
}

async function measureText(draft: ProfileDraft, play: Play, kind: 'tool' | 'shell'): Promise<Observation> {
  const plain = await play(probeCall(kind, 1, SHORT_TEXT));
  draft.expect(plain.text.includes(SHORT_TEXT), 'show a short reply', plain.text);
  plain.store(`${kind}Result`);
  (await play(probeCall(kind, 2, SHORT_TEXT, { isError: true }))).store(`${kind}Error`);
  return plain;
}

async function measureReading(draft: ProfileDraft, play: Play): Promise<void> {
  const { fields } = draft;
  if (!fields.read.imagesOnly) {
    const file = await play(probeCall('read', 3, `${SHORT_TEXT}\n`));
    draft.expect(file.text.includes(SHORT_TEXT), 'read a file', file.text);
    fields.read.lineNumbers = new RegExp(`^ *1\\W+${SHORT_TEXT}`, 'm').test(file.text) || undefined;
    file.store('readResult');
  }
  const small = await play(probeCall('read', 4, [blankImage(640, 360)]));
  const large = await play(probeCall('read', 5, [blankImage(LARGE_IMAGE.width, LARGE_IMAGE.height)]));
  const [shown] = large.images;
  const longEdge = shown && shown.width < LARGE_IMAGE.width ? shown.width : undefined;
  const images = { dropped: small.images.length === 0 || undefined, longEdge, detail: shown?.detail };
  if (Object.values(images).some(Boolean)) fields.images = images;
  small.store('readImage');
  if (longEdge) large.store('resizedImage');
}

/** Returns the lifetime of each cache breakpoint in a request that has some history. */
export function measureOwnTools(draft: ProfileDraft): Promise<Observation['cacheMarks']> {
  return draft.run(SKILL, async (run) => {
    draft.fields.hidesSkillDescription = !JSON.stringify(run.first.prompt).includes(SKILL_DESCRIPTION) || undefined;
    draft.expect(shownIn(run.first.prompt.messages).text.includes('probe-skill'), 'list the skill');
    draft.add('skill', draft.excessInFirst(run.first, SKILL));
    const play = player(draft, run, SKILL);
    const { cacheMarks } = await measureText(draft, play, 'shell');
    await measureReading(draft, play);
    const load = draft.loadingOf(SKILL);
    const loaded = load && (await draft.play(run, load));
    draft.expect(load && loaded?.text.includes('once for each item'), 'load the skill', loaded?.text);
    draft.add('skillLoad', draft.excessIn(loaded as Observation, load));
    return cacheMarks;
  });
}

export function measureToolResults(draft: ProfileDraft): Promise<void> {
  const subject = serverWith(2);
  return draft.ready(subject, async (run) => {
    const play = player(draft, run, subject);
    await measureText(draft, play, 'tool');
    const { text } = await play(probeCall('tool', 3, SHORT_TEXT, { structured: STRUCTURED }));
    const hasText = text.includes(SHORT_TEXT);
    const hasStructured = /"checked": ?true/.test(text);
    Object.assign(draft.fields, {
      prefersStructured: hasStructured && !hasText,
      addsStructured: (hasStructured && hasText) || undefined,
    });
    (await play(probeCall('tool', 4, [...textContent(SHORT_TEXT), blankImage(640, 360)]))).store('toolImage');
  });
}
