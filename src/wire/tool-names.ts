/** MCP allows tool names that the providers' APIs refuse, such as `admin.tools.list`. */
import { getOrAdd } from '../base/lists.js';

const LONGEST = 64;

/** Gives each tool a name that every API accepts. A name stays the same for as long as this object lives. */
export class ToolNames {
  private readonly sentByOwn = new Map<string, string>();

  /** The names to send for these tools, in order. A tool whose own name is accepted keeps it. */
  sent(own: string[]): string[] {
    const plain = (name: string): string => name.replace(/[^\w-]/g, '_').slice(0, LONGEST) || '_';
    const taken = new Set(this.sentByOwn.values());
    const accepted = own.filter((name) => plain(name) === name);
    for (const name of [...accepted, ...own]) {
      const chosen = getOrAdd(this.sentByOwn, name, () => {
        let free = plain(name);
        for (let count = 2; taken.has(free); count++)
          free = `${plain(name).slice(0, LONGEST - `_${count}`.length)}_${count}`;
        return free;
      });
      taken.add(chosen);
    }
    return own.map((name) => this.sentByOwn.get(name) ?? name);
  }

  own(sent: string): string {
    return [...this.sentByOwn].find(([, name]) => name === sent)?.[0] ?? sent;
  }
}
