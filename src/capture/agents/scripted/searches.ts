/** The calls with which a lean or fluent agent finds what it needs, without reading the whole page. */
import escapeRegExp from 'escape-string-regexp';
import { groupBy } from '../../../base/lists.js';
import type { Policy } from '../../../recording/format.js';
import { callsOf, type Driver } from '../../../spec/driver/driver.js';
import { variantFor } from '../../../spec/driver/plan.js';
import type { Variant } from '../../../spec/driver/schema.js';
import { placeholdersIn, type Values } from '../../../spec/driver/template.js';
import { fitsPartialView, type Need, wordsOf } from './needs.js';

const FOR_SEVERAL = ['texts', 'pattern'];

export interface Search {
  variant: Variant;
  /** It is empty for a call that lists all elements, or all text. */
  texts: string[];
}

function takes(variant: Variant, names: string[]): boolean {
  return placeholdersIn(variant).some(({ name }) => names.includes(name));
}

export function searchValues({ texts }: Search): Values {
  const one = texts.length > 1 ? { pattern: texts.map(escapeRegExp).join('|') } : { text: texts[0] };
  return { ...one, texts: texts.join('\n') };
}

/** With none, the whole page is read. */
export function searchesFor(needs: Need[], driver: Driver, policy: Policy): Search[] {
  const isFluent = policy === 'fluent';
  if ((policy !== 'lean' && !isFluent) || !needs.every(fitsPartialView)) return [];
  // The nth match can be counted only in a list of all elements.
  const isCounting = needs.some((need) => 'target' in need && need.target.nth !== undefined);
  const searches = needs.map((need): Search | undefined => {
    const text = !isCounting && (needs.length === 1 || isFluent) ? wordsOf(need) : undefined;
    const variant = variantFor(driver, 'shows' in need ? 'findText' : 'findElement', { text });
    if (!variant || variant.unsupported) return undefined;
    // Only a fluent agent goes to its shell for what a server lacks.
    if (!isFluent && driver.settings.transport === 'mcp' && callsOf(variant).some(({ shell }) => shell))
      return undefined;
    if (!takes(variant, ['text', ...FOR_SEVERAL])) return { variant, texts: [] };
    return text ? { variant, texts: [text] } : undefined;
  });
  if (!searches.every((search) => search !== undefined)) return [];
  const calls = groupBy(searches, (each) => JSON.stringify(takes(each.variant, FOR_SEVERAL) ? each.variant : each));
  return [...calls.values()].map((same) => ({
    variant: (same[0] as Search).variant,
    texts: [...new Set(same.flatMap(({ texts }) => texts))],
  }));
}
