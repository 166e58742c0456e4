/**
 * Searches a text for many entries at once, in time that is linear in the text (Aho and Corasick's method). The libraries
 * for this build the whole tree again for each new entry, and cannot find an entry that is cut off. Here a branch is
 * built only when a text reaches it.
 */

interface Entry<Item> {
  text: string;
  item: Item;
  mayBeCut: boolean;
}

class Node<Item> {
  /** Entries that start with this node's text, and have not yet been passed on to its children. */
  waiting: Entry<Item>[] | undefined;
  ending: Item[] | undefined;
  /** An entry that starts with this node's text, and may be cut off. */
  begun: Item | undefined;
  /** The node of the longest end of this node's text, and that of the longest end that is a whole entry. */
  shorter: Node<Item> | undefined;
  longestWhole: Node<Item> | undefined;
  /** The number of entries when those two were set. */
  linkedAt = -1;
  /** Most nodes have one child, and a Map for each would take most of the memory. */
  private first: Node<Item> | undefined;
  private others: Map<number, Node<Item>> | undefined;

  constructor(
    readonly depth: number,
    readonly char: number,
  ) {}

  child(char: number): Node<Item> | undefined {
    return this.first?.char === char ? this.first : this.others?.get(char);
  }

  passOn(): void {
    for (const entry of this.waiting ?? []) {
      if (entry.mayBeCut) this.begun ??= entry.item;
      if (entry.text.length === this.depth) (this.ending ??= []).push(entry.item);
      else (this.childFor(entry.text.charCodeAt(this.depth)).waiting ??= []).push(entry);
    }
    this.waiting = undefined;
  }

  private childFor(char: number): Node<Item> {
    const known = this.child(char);
    if (known) return known;
    const child = new Node<Item>(this.depth + 1, char);
    if (this.first) (this.others ??= new Map()).set(char, child);
    else this.first = child;
    return child;
  }
}

/** It returns false to refuse the match, and the next shorter one that ends there is then offered. */
type OnMatch<Item> = (item: Item, from: number, to: number) => boolean;

const SHORTEST_CUT = 6;
const ELLIPSIS = /…|"?\.\.\./y;

function hasEllipsisAt(text: string, at: number): boolean {
  ELLIPSIS.lastIndex = at;
  return ELLIPSIS.test(text);
}

export class Dictionary<Item> {
  private readonly root = new Node<Item>(0, -1);
  private size = 0;

  /** With `mayBeCut`, the entry's start also matches before an ellipsis, as in a message that quotes it. */
  add(text: string, item: Item, mayBeCut = false): void {
    (this.root.waiting ??= []).push({ text, item, mayBeCut });
    this.size++;
  }

  /** Offers the longest entry that ends at each place. */
  search(text: string, onMatch: OnMatch<Item>): void {
    if (this.size === 0) return;
    this.root.passOn();
    let node = this.root;
    for (let end = 1; end <= text.length; end++) {
      node = this.next(node, text.charCodeAt(end - 1));
      if (node.depth >= SHORTEST_CUT && node.begun && hasEllipsisAt(text, end))
        onMatch(node.begun, end - node.depth, end);
      let whole = node.longestWhole;
      while (whole && !offer(whole, end, onMatch)) whole = whole.shorter?.longestWhole;
    }
  }

  private next(start: Node<Item>, char: number): Node<Item> {
    // Each of these is the `shorter` of the one before it.
    let unlinked: Node<Item>[] | undefined;
    let found = this.root;
    for (let node: Node<Item> | undefined = start; node && found === this.root; node = node.shorter) {
      const child = node.child(char);
      if (child?.linkedAt === this.size) found = child;
      else if (child) (unlinked ??= []).push(child);
    }
    return unlinked ? unlinked.reduceRight((shorter, node) => this.link(node, shorter), found) : found;
  }

  private link(node: Node<Item>, shorter: Node<Item>): Node<Item> {
    node.passOn();
    node.shorter = shorter;
    node.longestWhole = node.ending ? node : shorter.longestWhole;
    node.linkedAt = this.size;
    return node;
  }
}

function offer<Item>({ ending = [], depth }: Node<Item>, end: number, onMatch: OnMatch<Item>): boolean {
  return ending.some((item) => onMatch(item, end - depth, end));
}
