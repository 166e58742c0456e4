/**
 * Counting and pricing, each against a yardstick on the same machine. Every case runs in a process of its own, so
 * that no cache is warm, and is measured in CPU time. Run as a script, this file is that process.
 */
import { fileURLToPath } from 'node:url';
import { execa } from 'execa';
import type { Call } from '../../src/recording/call.js';
import type { Ratio } from './ratio.js';

export const MEGABYTE = 1_000_000;
const ROLES = ['link', 'button', 'cell', 'heading', 'listitem', 'textbox', 'generic', 'paragraph', 'row', 'img'];
const SYLLABLES = 'in re con ter al de pro ment or com er an st ing ex la ti on us ca ble mo der ri'.split(' ');

/** Pages of 10 to 60 KB with 30,000 invented words, some Korean, and numbers and addresses that never repeat. */
export function snapshots(characters: number): string[] {
  let state = 1;
  const random = (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  const below = (limit: number): number => Math.floor(random() * limit);
  const some = (most: number, make: () => string | undefined): unknown[] =>
    Array.from({ length: 1 + below(most) }, make);
  const words = Array.from({ length: 30_000 }, (_, index) =>
    some(4, () =>
      index % 10 === 9 ? String.fromCharCode(0xac00 + 28 * below(399)) : SYLLABLES[below(SYLLABLES.length)],
    ).join(''),
  );
  // Word frequencies fall off as they do in a language.
  const word = (): string | undefined => words[Math.floor(words.length ** random()) - 1];
  const line = (ref: number): string => {
    const indent = '  '.repeat(below(9));
    const name = random() < 0.2 ? `$${(random() * 9999).toFixed(2)}` : some(6, word).join(' ');
    const address = random() < 0.15 ? `:\n${indent}  - /url: /${word()}/${below(2 ** 31).toString(36)}` : '';
    return `${indent}- ${ROLES[below(ROLES.length)]} "${name}" [ref=e${ref}]${address}`;
  };
  const pages: string[] = [];
  for (let size = 0; size < characters; size += pages.at(-1)?.length ?? 0) {
    pages.push(Array.from({ length: 200 + below(900) }, (_, ref) => line(ref)).join('\n'));
  }
  return pages;
}

type Count = (text: string) => number;

const COUNTERS: Record<string, () => Promise<Count>> = {
  toolmeter: async () => (await import('../../src/analysis/count/text.js')).countTokens,
  'gpt-tokenizer': async () => (await import('gpt-tokenizer/encoding/o200k_base')).countTokens,
  'js-tiktoken': async () => {
    const { Tiktoken } = await import('js-tiktoken/lite');
    const encoder = new Tiktoken((await import('js-tiktoken/ranks/o200k_base')).default);
    return (text) => encoder.encode(text, [], []).length;
  },
};

interface Timing {
  ms: number;
  result: number;
}

async function timed(work: () => number | Promise<number>): Promise<Timing> {
  const before = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(before);
  return { ms: (user + system) / 1000, result };
}

async function load(name: string): Promise<Count> {
  const counter = COUNTERS[name];
  if (!counter) throw new Error(`There is no counter called ${name}.`);
  return counter();
}

/** Each takes a subject and a size. */
const CASES: Record<string, (subject: string, size: number) => Promise<Timing>> = {
  async snapshots(counter, characters) {
    const pages = snapshots(characters);
    return timed(async () => {
      const count = await load(counter);
      return pages.reduce((sum, page) => sum + count(page), 0);
    });
  },
  async run(character, length) {
    const count = await load('toolmeter');
    count(character.repeat(5000));
    return timed(() => count(character.repeat(length)));
  },
  async bill(host, turns) {
    const [{ price }, { termsOf }, { loadCatalog }] = await Promise.all([
      import('../../src/analysis/price/price.js'),
      import('../../src/analysis/price/terms.js'),
      import('../../src/spec/catalog/load.js'),
    ]);
    const pages = snapshots(MEGABYTE);
    const calls = Array.from({ length: turns }, (_, step): Call => {
      const text = `Step ${step}\n${pages[step % pages.length]?.slice(0, 8000)}`;
      return {
        step,
        verb: 'look',
        ms: 0,
        request: { type: 'shell', command: `look ${step}` },
        reply: [{ type: 'text', text }],
      };
    });
    const conversation = { task: 'Look.', server: 'cli', upfront: { instructions: '' }, calls };
    const pairs = loadCatalog().pairings([], [host]);
    // Fresh terms each time, or the bill would be known already.
    const work = (): number => pairs.map((pairing) => price({ conversation }, termsOf(pairing, new Date()))).length;
    work();
    return timed(work);
  },
};

/** One pair can be off by half on a shared machine. */
const PAIRS = 7;
const THIS_FILE = fileURLToPath(import.meta.url);

async function measure(name: string, subject: string, size: number): Promise<Timing> {
  const { stdout } = await execa(process.execPath, [
    '--import',
    import.meta.resolve('tsx'),
    THIS_FILE,
    name,
    subject,
    String(size),
  ]);
  return JSON.parse(stdout) as Timing;
}

function ratioOf(name: string, atMost: number, measured: Timing, yardstick: Timing): Ratio {
  const detail = `${Math.round(measured.ms)} ms against ${Math.round(yardstick.ms)} ms of CPU`;
  return { name, ratio: measured.ms / yardstick.ms, atMost, detail };
}

async function against(rival: string, what: string, characters: number, atMost: number): Promise<Ratio> {
  const name = `Loading and counting ${what} of snapshots, against ${rival}`;
  const pairs: Ratio[] = [];
  for (let pair = 0; pair < PAIRS; pair++) {
    const ours = await measure('snapshots', 'toolmeter', characters);
    const theirs = await measure('snapshots', rival, characters);
    if (ours.result !== theirs.result) throw new Error(`Counted ${ours.result} tokens, and ${rival} ${theirs.result}.`);
    pairs.push(ratioOf(name, atMost, ours, theirs));
  }
  pairs.sort((a, b) => a.ratio - b.ratio);
  const middle = pairs[(PAIRS - 1) / 2] as Ratio;
  const range = [pairs[0], pairs.at(-1)].map((each) => each?.ratio.toFixed(2)).join(' to ');
  return { ...middle, detail: `${middle.detail}; the median of ${PAIRS} pairs, ${range}` };
}

/** Ten times the input takes 10 times as long when the work is linear, and 100 times when it is quadratic. */
async function growth(label: string, name: string, subject: string, size: number): Promise<Ratio> {
  return ratioOf(
    `${label}, against a tenth as many`,
    25,
    await measure(name, subject, size),
    await measure(name, subject, size / 10),
  );
}

export async function measureCounting(): Promise<Ratio[]> {
  return [
    await against('gpt-tokenizer', '10 MB', 10 * MEGABYTE, 1),
    await against('js-tiktoken', '100 KB', MEGABYTE / 10, 0.5),
    await growth('A million equal letters', 'run', 'a', MEGABYTE),
    await growth('A million spaces', 'run', ' ', MEGABYTE),
    await growth('A million equal Hangul syllables', 'run', '가', MEGABYTE),
    await growth('Pricing 1,000 turns', 'bill', 'claude-code', 1000),
  ];
}

if (process.argv[1] === THIS_FILE) {
  const [name = '', subject = '', size] = process.argv.slice(2);
  console.log(JSON.stringify(await CASES[name]?.(subject, Number(size))));
}
