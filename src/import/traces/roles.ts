/**
 * The roles and names of a traced document, for a test that found its element by CSS or by a test id. They are an
 * approximation, since a trace does not say what its style sheets hid.
 */
import type { PageNode } from '../../recording/reply/page.js';
import { tidy } from '../../recording/reply/search.js';
import { NAMED_BY_CONTENT, PageTree } from '../../recording/reply/tree.js';
import { type Element, elementsIn } from './dom.js';

function table(entries: string): Map<string, string> {
  return new Map(entries.split(/\s+/).map((entry) => entry.split(':') as [string, string]));
}

const ROLE_BY_TAG = table(`article:article aside:complementary button:button dialog:dialog fieldset:group h1:heading
  h2:heading h3:heading h4:heading h5:heading h6:heading img:img li:listitem main:main nav:navigation ol:list
  option:option p:paragraph select:combobox table:table td:cell textarea:textbox th:columnheader tr:row ul:list`);
const ROLE_BY_TYPE = table(`button:button checkbox:checkbox file:button image:button number:spinbutton radio:radio
  range:slider reset:button search:searchbox submit:button`);
const UNSEEN = new Set(['head', 'script', 'style', 'noscript']);

function isHidden({
  tag,
  attributes: { hidden, type, style = '', open, 'aria-hidden': ariaHidden },
}: Element): boolean {
  const isClosed = tag === 'dialog' && open === undefined;
  return (
    UNSEEN.has(tag) ||
    isClosed ||
    hidden !== undefined ||
    type === 'hidden' ||
    ariaHidden === 'true' ||
    /display: *none/.test(style)
  );
}

function roleOf({ tag, attributes: { role, type = '', href } }: Element): string {
  if (role) return role.split(' ')[0] as string;
  if (tag === 'input') return ROLE_BY_TYPE.get(type) ?? 'textbox';
  return tag === 'a' && href !== undefined ? 'link' : (ROLE_BY_TAG.get(tag) ?? 'generic');
}

export function textIn(node: Element | string): string {
  if (typeof node === 'string') return node;
  if (isHidden(node) || node.tag === 'select' || node.tag === 'textarea') return '';
  const own = node.attributes['aria-label'] ?? node.attributes.alt;
  return own === undefined ? node.children.map(textIn).join('') : ` ${own} `;
}

function namer(all: Element[]): (element: Element, role: string) => string {
  const byId = new Map(all.map((element) => [element.attributes.id, element]));
  const labels = new Map<Element | undefined, Element>();
  for (const label of all.filter(({ tag }) => tag === 'label')) {
    const inner = elementsIn(label).find(({ tag }) => ['input', 'select', 'textarea'].includes(tag));
    labels.set(label.attributes.for ? byId.get(label.attributes.for) : inner, label);
  }
  return (element, role) => {
    const { alt, title, placeholder, value, 'aria-label': label, 'aria-labelledby': ids = '' } = element.attributes;
    const sources = [
      ids
        .split(' ')
        .map((id) => textIn(byId.get(id) ?? ''))
        .join(' '),
      label,
      textIn(labels.get(element) ?? ''),
      alt,
      role === 'button' && element.tag === 'input' ? value : '',
      NAMED_BY_CONTENT.has(role) ? textIn(element) : '',
      role === 'generic' ? '' : (title ?? placeholder),
    ];
    return sources.map((source) => tidy(source ?? '')).find(Boolean) ?? '';
  };
}

/** The document as a tree, and the index of one element in it, or -1. */
export function treeOf(root: Element, wanted: Element): { tree: PageTree; index: number } {
  const nodes = [] as PageNode[];
  const nameOf = namer(elementsIn(root));
  let index = -1;
  const add = (node: Element | string, depth: number): void => {
    if (typeof node === 'string') {
      if (node.trim()) nodes.push({ role: 'text', name: '', text: node, depth });
      return;
    }
    if (isHidden(node)) return;
    if (node === wanted) index = nodes.length;
    const role = roleOf(node);
    nodes.push({ role, name: nameOf(node, role), text: '', depth });
    for (const child of node.children) add(child, depth + 1);
  };
  add(root, 0);
  return { tree: new PageTree(nodes), index };
}
