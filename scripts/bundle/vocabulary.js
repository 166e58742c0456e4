import o200kBase from 'js-tiktoken/ranks/o200k_base';

const PREFIX_LENGTH = 3;

/**
 * js-tiktoken's vocabulary, in a form that needs no work at the start of a run. Tokens are in base64, and are grouped by
 * their first characters. A group is one text: ` token:rank token:rank `.
 */
export function groupedVocabulary() {
  const { bpe_ranks: list, ...settings } = o200kBase;
  const [, firstRank, ...tokens] = list.split(' ');
  const groups = {};
  for (const [index, token] of tokens.entries()) {
    const prefix = token.slice(0, PREFIX_LENGTH);
    groups[prefix] = `${groups[prefix] ?? ' '}${token}:${Number(firstRank) + index} `;
  }
  return { ...settings, prefixLength: PREFIX_LENGTH, groups };
}
