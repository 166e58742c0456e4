/** What a driver's call may ask for besides a step's own values. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Failure } from '../../../base/errors.js';
import { jsonIn } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import type { Values } from '../../../spec/driver/template.js';
import { serve, type Site } from '../../sites/server.js';

export class ComputedValues {
  private readonly upstreams: Site[] = [];
  private readonly closedTabs = new Set<number>();
  private bodyFiles = 0;

  constructor(
    private readonly site: Site | undefined,
    private readonly workDir: string,
  ) {}

  /** `asked` are the names that the call has. */
  async for(verb: string, values: Values, asked: string[]): Promise<Values> {
    const more: Values = {};
    if (verb === 'goto' || verb === 'newTab') more.url = this.addressOf(String(values.url));
    if (asked.includes('upstream')) more.upstream = await this.upstreamFor(values);
    if (asked.includes('bodyFile')) more.bodyFile = this.fileFor(values);
    if (verb === 'selectTab' || verb === 'closeTab') more.serial = this.serialOf(Number(values.index));
    if (verb === 'closeTab') this.closedTabs.add(Number(more.serial));
    return more;
  }

  async stop(): Promise<void> {
    await Promise.all(this.upstreams.map((upstream) => upstream.stop()));
  }

  private addressOf(url: string): string {
    if (URL.canParse(url, this.site?.base)) return new URL(url, this.site?.base).href;
    throw new Failure(`${JSON.stringify(excerpt(url, 120))} is not an address.`);
  }

  /** For a tool that numbers tabs from 1 as they open, and never uses a number again. */
  private serialOf(index: number): number {
    return [...this.closedTabs]
      .sort((a, b) => a - b)
      .reduce((serial, closed) => (closed <= serial ? serial + 1 : serial), index + 1);
  }

  /** For a tool that can only send a route elsewhere: somewhere that answers as the step says. */
  private async upstreamFor({ status, body }: { status?: number; body?: string }): Promise<string> {
    const upstream = await serve(() => ({ status, body, headers: { 'access-control-allow-origin': '*' } }));
    this.upstreams.push(upstream);
    return upstream.base;
  }

  /** For a tool that answers a route from a file. */
  private fileFor({ body = '' }: { body?: string }): string {
    const path = join(this.workDir, `mock-${++this.bodyFiles}.${jsonIn(body) === undefined ? 'txt' : 'json'}`);
    writeFileSync(path, body);
    return path;
  }
}
