/** What happened when several agents used one tool at once. The trial's calls are those of its tasks, in order. */
import * as z from 'zod';

/** In a task, one agent opens its own page and then looks at it. */
const taskSchema = z.object({
  /** The task is from the untimed round, in which the agents navigate one after another. */
  staggered: z.boolean(),
  /** How many of the trial's calls belong to this task. */
  calls: z.int().nonnegative(),
  /** The time in calls, in milliseconds. It includes calls that never answered, which are not recorded. */
  waitedMs: z.number(),
  /** Whose page the agent read. */
  page: z.enum(['own', 'other', 'none']),
  /** The server received another agent's cookie with the request for this page. */
  leakedCookie: z.boolean(),
  error: z.string().optional(),
});
export type CrowdTask = z.infer<typeof taskSchema>;

export const LOCK_VERB = 'lock';

export const crowdSchema = z.object({
  /** The set-up's name in its driver file. */
  setup: z.string(),
  description: z.string().optional(),
  lock: z.boolean(),
  agents: z.int().positive(),
  tasks: z.array(taskSchema),
  /** The time that the timed rounds took together, in milliseconds. */
  elapsedMs: z.number(),
  /** The most PSS that the tool's processes held after any round, in MiB. */
  memoryMiB: z.number().optional(),
});
export type Crowd = z.infer<typeof crowdSchema>;

/** Of a set-up's result. */
export function isMeasured<T extends { status: string }>(result: T): result is Extract<T, { status: 'measured' }> {
  return result.status === 'measured';
}
