/** A fork of a Codex session starts with a copy of its parent's lines, each with the time at which it was copied. */
import { countIn, type JsonObject, objectIn, textIn } from '../../../base/json.js';

/** A copy's lines follow each other more closely than a model can answer. */
const LONGEST_GAP_MS = 1000;
/** Even on a slow disk. */
const LONGEST_GAP_IN_A_DATED_TURN_MS = 30_000;
const UUID_7 = /^([\da-f]{8})-([\da-f]{4})-7[\da-f]{3}-/;

function timeIn(id: unknown): number | undefined {
  const [, high, low = ''] = UUID_7.exec(textIn(id)) ?? [];
  return high ? Number.parseInt(high + low, 16) : undefined;
}

export class Fork {
  /** The sessions that it comes from, as long as their requests cannot be told from its own. */
  ancestors: string[];
  private isCopying: boolean;
  private isDated = false;
  private readonly madeAt: number;

  constructor(
    meta: JsonObject,
    private lastLineAt: number,
  ) {
    const spawn = objectIn(objectIn(meta.source).subagent).thread_spawn;
    this.ancestors = [textIn(meta.forked_from_id)].filter(Boolean);
    this.isCopying = !!(meta.forked_from_id || spawn);
    this.madeAt = timeIn(meta.id) ?? lastLineAt;
  }

  /** Takes each later line in turn. */
  isCopy(type: string, payload: JsonObject, at: number): boolean {
    if (type === 'session_meta' && this.ancestors.length > 0)
      this.ancestors.push(textIn(payload.id), textIn(payload.forked_from_id));
    if (!this.isCopying) return false;
    const isOlder = type === 'turn_context' || payload.type === 'task_started' ? this.isOlder(payload) : undefined;
    if (isOlder !== undefined) {
      this.isDated = true;
      this.ancestors = [];
    }
    this.isCopying =
      isOlder ?? at - this.lastLineAt <= (this.isDated ? LONGEST_GAP_IN_A_DATED_TURN_MS : LONGEST_GAP_MS);
    this.lastLineAt = at;
    return this.isCopying;
  }

  /** A turn keeps its own id and start when it is copied. Undefined when they do not tell. */
  private isOlder({ turn_id, started_at }: JsonObject): boolean | undefined {
    const startedAt = timeIn(turn_id);
    if (startedAt) return startedAt < this.madeAt;
    const second = Math.floor(countIn(started_at));
    const ownSecond = Math.floor(this.madeAt / 1000);
    return second === 0 || second === ownSecond ? undefined : second < ownSecond;
  }
}
