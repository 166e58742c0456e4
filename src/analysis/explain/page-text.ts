/** A snapshot's text as a tree, with its parts named as the page's developer would name them. */
import { groupBy } from '../../base/lists.js';
import { excerpt } from '../../base/text.js';
import { parseSnapshot } from '../../recording/reply/page.js';
import type { PageSyntax } from '../../recording/reply/syntax.js';
import { PageTree } from '../../recording/reply/tree.js';

const LONGEST_NAME = 40;
/** This many siblings of one role are a repeated pattern. */
export const FEWEST_REPEATS = 5;

const ROLE_NAMES: Record<string, string> = {
  banner: 'header',
  contentinfo: 'footer',
  complementary: 'sidebar',
  generic: 'div',
  listitem: 'list item',
  row: 'table row',
  rowgroup: 'table body',
  cell: 'table cell',
  img: 'image',
  combobox: 'select',
  RootWebArea: 'page',
};
/** Parts of another element, which a developer knows by that element. */
const INNER_ROLES = ['generic', 'rowgroup', 'RootWebArea'];

/** Elements that the page itself calls the items of one list. */
const ITEM_ROLES = ['listitem', 'row', 'option', 'article', 'treeitem', 'menuitem'];
/** Elements that only show something, and that nobody can use. */
const STATIC_ROLES = ['generic', 'text', 'StaticText', 'img', 'image', 'paragraph', 'code', 'cell', 'tooltip'];
/** Playwright's selectors find these by their text, and not by a role and a name. */
const NAMELESS_ROLES = ['generic', 'text', 'StaticText', 'paragraph', 'RootWebArea'];

export class PageText {
  readonly lines: string[];
  readonly tree: PageTree;
  private readonly starts: number[];
  private readonly end: number;

  constructor(text: string, syntax: PageSyntax) {
    const { nodes, starts, end } = parseSnapshot(text, syntax);
    [this.lines, this.tree, this.starts, this.end] = [text.split('\n'), new PageTree(nodes), starts, end];
  }

  /** The lines of the nodes from one index up to another, as a range. */
  range(from: number, to = this.tree.ends[from] as number): [number, number] {
    return [this.starts[from] ?? this.end, this.starts[to] ?? this.end];
  }

  text(from: number, to?: number): string {
    return this.lines.slice(...this.range(from, to)).join('\n');
  }

  /** The top of the page is -1. */
  children(parent: number): number[] {
    const { ends, nodes } = this.tree;
    const found: number[] = [];
    for (let at = parent + 1; at < (ends[parent] ?? nodes.length); at = ends[at] as number) found.push(at);
    return found;
  }

  byRole(indexes: number[]): number[][] {
    return [...groupBy(indexes, (index) => this.tree.at(index).role).values()];
  }

  /**
   * The lists among a node's children. Items stand next to each other, and either have an item's role or are built
   * alike. A tool that lists a page flat puts unrelated links side by side, so leaves are no list.
   */
  listsIn(parent: number): number[][] {
    const lists: number[][] = [];
    let open: string | undefined;
    for (const child of this.children(parent)) {
      const { role } = this.tree.at(child);
      const inner = this.children(child).map((at) => this.tree.at(at).role);
      const shape = ITEM_ROLES.includes(role)
        ? role
        : inner.length > 1
          ? `${role} ${[...new Set(inner)].join()}`
          : undefined;
      if (shape && shape === open) lists.at(-1)?.push(child);
      else if (shape) lists.push([child]);
      open = shape;
    }
    return lists;
  }

  refsIn(index: number): string[] {
    return this.tree.nodes.slice(index, this.tree.ends[index]).flatMap(({ ref }) => ref ?? []);
  }

  isStatic(index: number): boolean {
    return STATIC_ROLES.includes(this.tree.at(index).role) && !this.text(index, index + 1).includes('[cursor=');
  }

  /** In Playwright's syntax. It finds the element, or else the first thing inside it that has words. */
  selector(index: number): string {
    const inside = this.tree.nodes.slice(index, this.tree.ends[index]);
    // A row's or a cell's name is all of its text, which tools cut short.
    const isTold = ({ role, name, text }: (typeof inside)[number]): boolean => !!(name || text) && role !== 'row';
    const { role, name, text } = inside.find(isTold) ?? this.tree.at(index);
    if (name && !NAMELESS_ROLES.includes(role))
      return `role=${role === 'image' ? 'img' : role}[name=${JSON.stringify(name)}]`;
    const words = (name || text || '').slice(0, LONGEST_NAME).trim();
    return words ? `:text(${JSON.stringify(words)})` : `role=${role}`;
  }

  isWrapper(index: number): boolean {
    const { role, name, text } = this.tree.at(index);
    // One that can be clicked, or that has a state, says something.
    const isMarked = /\[(?!ref=|active)/.test(this.text(index, index + 1));
    return role === 'generic' && !name && !text && !isMarked && (this.tree.ends[index] as number) > index + 1;
  }

  roleName(index: number): string {
    const { role } = this.tree.at(index);
    return Object.hasOwn(ROLE_NAMES, role) ? (ROLE_NAMES[role] as string) : role;
  }

  /** By its own name, or else by the heading that it starts with. */
  label(index: number): string {
    const { name } = this.tree.at(index);
    const heading = this.children(index)
      .slice(0, 1)
      .find((child) => this.tree.at(child).role === 'heading');
    const words = name || (heading === undefined ? '' : this.tree.name(heading));
    return words ? `${this.roleName(index)} "${excerpt(words, LONGEST_NAME)}"` : this.roleName(index);
  }

  firstWords(index: number): string {
    const { name = '', text = '' } =
      this.tree.nodes.slice(index, this.tree.ends[index]).find((node) => node.name || node.text) ?? {};
    return name || text;
  }

  /** The element that holds a node, and the one that holds that, if the first has no name. */
  placeOf(index: number): string {
    const holders = this.tree
      .ancestors(index)
      .filter((at) => !INNER_ROLES.includes(this.tree.at(at).role) || this.label(at).includes('"'));
    const [near, far] = holders.slice(0, 2).map((at) => this.label(at));
    if (!near) return 'the page';
    return far && !near.includes('"') ? `the ${near} in the ${far}` : `the ${near}`;
  }
}
