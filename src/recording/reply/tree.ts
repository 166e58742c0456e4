/** A snapshot's nodes as a tree, with the names and the text that tools give in different places. */
import type { PageNode } from './page.js';
import { tidy } from './search.js';

const words = (list: string): Set<string> => new Set(list.split(/\s+/));

/** Roles that take their name from their content, which a snapshot may then leave out as redundant. */
export const NAMED_BY_CONTENT = words(`button cell checkbox columnheader gridcell heading link menuitem menuitemcheckbox
  menuitemradio option radio row rowheader switch tab tooltip treeitem`);
/** Roles that have a label. Their text is a value. */
export const FIELDS = words('checkbox combobox listbox radio searchbox slider spinbutton switch textbox');

export class PageTree {
  /** By index: the parent's index, or -1. */
  readonly parents: number[] = [];
  /** By index: the index after the last descendant. */
  readonly ends: number[] = [];
  private readonly names: string[] = [];
  private readonly contents: string[] = [];

  constructor(readonly nodes: PageNode[]) {
    const open: number[] = [];
    for (const [index, { depth }] of nodes.entries()) {
      while ((nodes[open.at(-1) ?? -1]?.depth ?? -1) >= depth) this.ends[open.pop() as number] = index;
      this.parents.push(open.at(-1) ?? -1);
      this.ends.push(nodes.length);
      open.push(index);
    }
  }

  at(index: number): PageNode {
    return this.nodes[index] as PageNode;
  }

  /** Nearest first. */
  ancestors(index: number): number[] {
    const found: number[] = [];
    for (let at = this.parents[index] ?? -1; at >= 0; at = this.parents[at] ?? -1) found.push(at);
    return found;
  }

  name(index: number): string {
    const { name, role } = this.at(index);
    return (this.names[index] ??= name || !NAMED_BY_CONTENT.has(role) ? tidy(name) : this.content(index));
  }

  /** Whether the node's name is text that the page shows there, and not a label from elsewhere. */
  showsName(index: number): boolean {
    const { role } = this.at(index);
    // A role with a capital is the browser's own, as for a <summary>.
    return !FIELDS.has(role) && (NAMED_BY_CONTENT.has(role) || /^(text|generic|(?!Root|Iframe)[A-Z]\w+)$/.test(role));
  }

  /** All the text in a node. A named descendant stands for all that is in it. */
  content(index: number): string {
    if (this.contents[index] !== undefined) return this.contents[index];
    const found = [this.at(index).text];
    for (let at = index + 1; at < (this.ends[index] as number); ) {
      const { name, text, role } = this.at(at);
      const isWhole = name && (NAMED_BY_CONTENT.has(role) || role === 'text' || role === 'generic');
      found.push(name || text);
      at = isWhole ? (this.ends[at] as number) : at + 1;
    }
    return (this.contents[index] = tidy(found.join(' ')));
  }

  /** Of these indexes, in order, those that hold none of the others. */
  innermost(indexes: number[]): number[] {
    return indexes.filter((index, at) => (indexes[at + 1] ?? Infinity) >= (this.ends[index] as number));
  }
}
