import { type Catalog, findModel, type Model } from './catalog.js';
import { UserError } from '../../base/errors.js';

/** `anthropic/claude-x`, `us.anthropic.claude-x-v1:0` and `claude-x[1m]` are all `claude-x`. */
export function providerId(id: string): string {
  return id.replace(/^.*\/|^(\w+\.)?anthropic\./, '').replace(/\[\w+\]$|-v\d+:\d+$/, '');
}

/** The model that a host or a gateway means by this id. */
export function knownModel(catalog: Catalog, id: string): Model | undefined {
  for (const name of [id, providerId(id)]) {
    try {
      return findModel(catalog, name);
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
    }
  }
  return undefined;
}
