/** How much work the dollars for a month stand for, where the same text is in every request. */
import type { WorkingSession } from '../../recording/format.js';
import type { SessionUses } from '../../recording/uses.js';
import { sum } from '../../base/lists.js';

export const DAYS_A_MONTH = 30;
const DAY_MS = 86_400_000;
const ASSUMED = { turns: 120, perDay: 6 };
/** A day or two of transcripts says little about a month, and is not taken for more than a week's work. */
const FEWEST_DAYS = 7;

export interface Month {
  sessions: number;
  /** In all of those sessions together. */
  turns: number;
  from: 'assumption' | 'config' | 'transcripts';
}

export function monthOf(session?: Pick<WorkingSession, 'turns' | 'perDay'>): Month {
  const { turns, perDay = 1 } = session ?? ASSUMED;
  const sessions = DAYS_A_MONTH * perDay;
  return { sessions, turns: sessions * Math.max(1, turns), from: session ? 'config' : 'assumption' };
}

/** The days from the first session to the last, both included. */
export function daysOf(sessions: SessionUses[]): number {
  const days = sessions.flatMap(({ startedAt }) => (startedAt ? Math.floor(Date.parse(startedAt) / DAY_MS) : []));
  days.sort((a, b) => a - b);
  return (days.at(-1) ?? 0) - (days[0] ?? 0) + 1;
}

export function monthLike(sessions: SessionUses[]): Month {
  const scale = DAYS_A_MONTH / Math.max(FEWEST_DAYS, daysOf(sessions));
  return {
    sessions: sessions.length * scale,
    turns: sum(sessions.map(({ turns }) => turns)) * scale,
    from: 'transcripts',
  };
}
