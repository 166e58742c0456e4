/** The browser's whole accessibility tree, with the rows and list items that some tools leave out of a snapshot. */
import type { PageNode } from '../../recording/reply/page.js';

export interface AccessibleNode {
  nodeId: string;
  ignored: boolean;
  role?: { value?: string };
  name?: { value?: string };
  childIds?: string[];
}

const ROLES: Record<string, string> = { StaticText: 'text', image: 'img', SvgRoot: 'img' };

/** They have no refs, since the agent has not read them. */
export function pageNodesOf(tree: AccessibleNode[]): PageNode[] {
  const byId = new Map(tree.map((node) => [node.nodeId, node]));
  const nodes: PageNode[] = [];
  const add = (node: AccessibleNode | undefined, depth: number): void => {
    const role = node?.role?.value ?? '';
    if (!node || role === 'InlineTextBox') return;
    if (!node.ignored) nodes.push({ role: ROLES[role] ?? role, name: node.name?.value ?? '', text: '', depth });
    for (const id of node.childIds ?? []) add(byId.get(id), depth + 1);
  };
  add(tree[0], 0);
  return nodes;
}
