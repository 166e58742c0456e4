/** A trace's snapshot of a document. It is `[tag, attributes, ...children]`, or `[[n, i]]` for node i of n snapshots ago. */

export interface Element {
  tag: string;
  attributes: Record<string, string | undefined>;
  children: (Element | string)[];
}

export interface DomSnapshot {
  html: unknown;
  /** Its own nodes, each after its children, which is how later snapshots count them. */
  nodes?: unknown[];
}

function ownNodes(node: unknown): unknown[] {
  if (typeof node === 'string') return [node];
  return Array.isArray(node) && typeof node[0] === 'string' ? [...node.slice(2).flatMap(ownNodes), node] : [];
}

function resolve(node: unknown, snapshots: DomSnapshot[], index: number): Element | string {
  if (!Array.isArray(node)) return typeof node === 'string' ? node : '';
  const [head, attributes = {}, ...children] = node as [unknown, Element['attributes']?, ...unknown[]];
  if (typeof head === 'string')
    return { tag: head.toLowerCase(), attributes, children: children.map((child) => resolve(child, snapshots, index)) };
  const [ago = 0, place = 0] = Array.isArray(head) ? (head as number[]) : [];
  const earlier = ago > 0 ? snapshots[index - ago] : undefined;
  return earlier ? resolve((earlier.nodes ??= ownNodes(earlier.html))[place], snapshots, index - ago) : '';
}

/** `snapshots` are those of one frame. */
export function domOf(snapshots: DomSnapshot[], index: number): Element | undefined {
  const root = resolve(snapshots[index]?.html, snapshots, index);
  return typeof root === 'string' ? undefined : root;
}

export function elementsIn(root: Element): Element[] {
  return [root, ...root.children.flatMap((child) => (typeof child === 'string' ? [] : elementsIn(child)))];
}
