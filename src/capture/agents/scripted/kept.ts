/** The values that a scenario's steps keep from replies, for later steps to send as `{{name}}`. */
import { mapStrings, stringsIn } from '../../../base/json.js';
import { quotedAfter } from '../../../base/shell-line.js';
import type { Call } from '../../../recording/call.js';

/** `{{{{name}}}}` is the text `{{name}}` itself. */
const NAME = /\{\{(\{\{[^{}]+\}\})\}\}|\{\{([^{}]+)\}\}/g;

export class Kept {
  private readonly values = new Map<string, { text: string; from: Call | undefined }>();

  set(name: string, text: string, from: Call | undefined): void {
    this.values.set(name, { text, from });
  }

  fill<T>(value: T, spelled = (text: string, _start: string): string => text): T {
    return mapStrings(value, (text) =>
      text.replace(NAME, (whole, itself: string | undefined, name: string, at: number) => {
        const kept = this.values.get(name);
        return itself ?? (kept ? spelled(kept.text, text.slice(0, at)) : whole);
      }),
    );
  }

  /** A line with a name in an unsafe place was refused when its scenario was read. */
  fillLine(line: string): string {
    return this.fill(line, (text, start) => quotedAfter(start, text) ?? '');
  }

  /** The calls whose replies a value needs. */
  sourcesOf(value: unknown): Call[] {
    const names = stringsIn(value).flatMap(({ text }) => [...text.matchAll(NAME)].map(([, , name = '']) => name));
    return names.flatMap((name) => this.values.get(name)?.from ?? []);
  }
}
