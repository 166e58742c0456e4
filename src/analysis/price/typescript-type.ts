/** A JSON Schema as a TypeScript type. Providers and hosts differ only in their notation. */
import { isObject, type JsonObject, objectIn } from '../../base/json.js';

/** References are written out in place, so definitions that refer to each other can grow without bound. */
const MOST_EXPANSIONS = 1000;

export interface Notation {
  /** The type that allows any value. */
  any: string;
  followsReferences: boolean;
  list(item: string): string;
  object(schema: JsonObject, typeOf: (schema: unknown) => string): string;
}

export function typescriptType(root: unknown, notation: Notation): string {
  let expansions = 0;
  const typeOf = (schema: unknown, open: string[]): string => {
    if (!isObject(schema)) return notation.any;
    const { $ref, type } = schema;
    const inner = (each: unknown): string => typeOf(each, open);
    if (typeof $ref === 'string' && notation.followsReferences) {
      if (open.includes($ref) || ++expansions > MOST_EXPANSIONS) return notation.any;
      return typeOf(
        $ref
          .split('/')
          .slice(1)
          .reduce((at, key) => objectIn(at)[key], root),
        [...open, $ref],
      );
    }
    if (Array.isArray(schema.enum)) return schema.enum.map((value) => JSON.stringify(value)).join(' | ');
    if ('const' in schema) return JSON.stringify(schema.const);
    const variants = schema.anyOf ?? schema.oneOf ?? schema.allOf;
    if (Array.isArray(variants)) return variants.map(inner).join(' | ');
    if (Array.isArray(type)) return type.map((one: unknown) => inner({ ...schema, type: one })).join(' | ');
    if (type === 'array') return notation.list(inner(schema.items));
    if (type === 'object' || schema.properties) return notation.object(schema, inner);
    if (type === 'integer') return 'number';
    return typeof type === 'string' ? type : notation.any;
  };
  return typeOf(root, []);
}
