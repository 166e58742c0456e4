/** The errors of the shipped constants, and of constants fitted without the source that they are then tried on. */

import { countRequest } from '../../src/analysis/price/request.js';
import { textTokens } from '../../src/analysis/price/text.js';
import type { Catalog } from '../../src/spec/catalog/catalog.js';
import { type BilledRequest, type CountedText, modelled, pageOf, type ReferenceData, TOKENIZERS } from './data.js';
import { catalogWith, fit } from './fit.js';
import { fitTokenizers } from './fit-text.js';

/** One estimate's relative error, under the row of the table that it belongs to. */
export interface Miss {
  row: string;
  error: number;
}

export const TOOL_LISTS = 'Claude tool lists from 4.7';

export function relativeError(estimate: number, actual: number): number {
  return Math.abs(estimate - actual) / actual;
}

export function requestMisses(requests: BilledRequest[], catalog: Catalog): Miss[] {
  return modelled(requests, catalog).flatMap(({ row, model }) => {
    const error = relativeError(countRequest(row.api, row.request, model).tokens, row.inputTokens);
    return model.checkedAs ? [{ row: row.isToolList ? TOOL_LISTS : model.checkedAs, error }] : [];
  });
}

export function heldOutRequestMisses({ requests, texts }: ReferenceData): Miss[] {
  return [...new Set(requests.map(({ source }) => source.repo))].flatMap((repo) => {
    const constants = fit({ texts, requests: requests.filter(({ source }) => source.repo !== repo) });
    return requestMisses(
      requests.filter(({ source }) => source.repo === repo),
      catalogWith(constants),
    );
  });
}

const LANGUAGES: Record<string, string> = { ko: 'Korean', ja: 'Japanese', de: 'German' };

export function textMisses(texts: CountedText[], tokenizers: Record<string, Record<string, number>>): Miss[] {
  return texts.flatMap((text) => {
    const language = LANGUAGES[pageOf(text).split('/')[1] ?? ''] ?? 'English';
    return TOKENIZERS.flatMap(({ id, label, field }) => {
      const error = relativeError(textTokens(text.text, { tokenizer: { id, weights: tokenizers[id] } }), text[field]);
      return ['all', language].map((part) => ({ row: `Claude text ${label}, ${part}`, error }));
    });
  });
}

export function heldOutTextMisses({ requests, texts }: ReferenceData, catalog: Catalog): Miss[] {
  const billed = modelled(requests, catalog);
  return [...new Set(texts.map(pageOf))].flatMap((page) => {
    const tokenizers = fitTokenizers(
      texts.filter((text) => pageOf(text) !== page),
      billed,
    );
    return textMisses(
      texts.filter((text) => pageOf(text) === page),
      tokenizers,
    );
  });
}
