/** Edits of a JSON Schema. A key of `properties` is a name, so only the places that hold schemas are entered. */
import { isObject, type JsonObject, objectIn, stringsIn, textIn } from '../../base/json.js';

const BY_NAME = ['properties', 'patternProperties', 'dependentSchemas', '$defs', 'definitions'];
const DIRECT = `items prefixItems additionalItems additionalProperties unevaluatedProperties propertyNames contains
  anyOf oneOf allOf not if then else`.split(/\s+/);
const TABLES = ['$defs', 'definitions'];
/** The protocol's default dialect, and the one before it. */
const DIALECTS = { default: /\/2020-12\/schema#?$/, draft7: /\/draft-07\/schema#?$/ };
/** Those two read these differently. */
const BY_DIALECT =
  /"(items":\[|(additional|prefix|unevaluated)Items"|unevaluatedProperties"|dependen(cies|tRequired|tSchemas)"|m(in|ax)Contains"|exclusiveM\w+":(true|false))/;
/** Draft 7 ignores what stands beside a `$ref`. These change no value's fate in either dialect. */
const BESIDE_REFERENCE = ['$ref', 'title', 'description', 'default', 'examples'];
/** With these, a definition may be reached by another name than its own. */
const OTHER_REFERENCES =
  /"(\$(id|anchor|dynamicAnchor|dynamicRef|recursiveRef)|id)":"|"discriminator":|"\$ref":"(?!#(\/|"))/;

/** `name` is that of the nearest parameter or definition, and is empty at the top. */
export type SchemaEdit = (schema: JsonObject, name: string, isParameter: boolean) => JsonObject;

/** Edits from the top down. */
export function mapSchemas(schema: JsonObject, edit: SchemaEdit, name = '', isParameter = false): JsonObject {
  const inner = (value: unknown, innerName: string, isInnerParameter: boolean): unknown => {
    if (Array.isArray(value)) return value.map((item) => inner(item, innerName, false));
    return isObject(value) ? mapSchemas(value, edit, innerName, isInnerParameter) : value;
  };
  const entries = Object.entries(edit(schema, name, isParameter)).map(([key, value]) => {
    if (!BY_NAME.includes(key) || !isObject(value))
      return [key, DIRECT.includes(key) ? inner(value, name, false) : value];
    return [key, Object.fromEntries(Object.entries(value).map(([own, item]) => [own, inner(item, own, true)]))];
  });
  return Object.fromEntries(entries) as JsonObject;
}

export function without(schema: JsonObject, isDropped: (key: string, value: unknown) => boolean): JsonObject {
  return Object.fromEntries(Object.entries(schema).filter(([key, value]) => !isDropped(key, value)));
}

/** `description` is the tool's own, which may point the model to a definition, as any text of the schema may. */
export function withoutUnusedDefinitions(schema: JsonObject, description = ''): JsonObject {
  const json = JSON.stringify(schema);
  if (OTHER_REFERENCES.test(json) || /"#\/[^"]*[%~]/.test(json)) return schema;
  const definitions = TABLES.flatMap((table) => Object.entries(objectIn(schema[table])));
  const reached = [description, without(schema, (key) => TABLES.includes(key))];
  const used = new Set<string>();
  for (const each of reached) {
    const text = stringsIn(each)
      .map((found) => found.text)
      .join(' ');
    for (const [name, definition] of definitions.filter(([own]) => !used.has(own) && mentions(text, own))) {
      used.add(name);
      reached.push(objectIn(definition));
    }
  }
  const entries = Object.entries(schema).flatMap(([key, value]): [string, unknown][] => {
    if (!TABLES.includes(key) || !isObject(value)) return [[key, value]];
    const kept = without(value, (name) => !used.has(name));
    return Object.keys(kept).length > 0 ? [[key, kept]] : [];
  });
  return Object.fromEntries(entries);
}

/** A name that looks like an ordinary word counts only in a pointer. */
function mentions(text: string, name: string): boolean {
  const parts = text.split(name);
  const isOrdinary = /^[a-z]+$/.test(name);
  return parts.slice(1).some((after, index) => {
    const before = parts[index] ?? '';
    return !/^\w/.test(after) && (isOrdinary ? before.endsWith('/') : !/\w/.test(before.slice(-1)));
  });
}

function needsDialect(whole: JsonObject): boolean {
  const dialect = textIn(whole.$schema);
  if (DIALECTS.default.test(dialect)) return false;
  let hasSiblings = false;
  mapSchemas(whole, (schema) => {
    hasSiblings ||=
      typeof schema.$ref === 'string' && Object.keys(schema).some((key) => !BESIDE_REFERENCE.includes(key));
    return schema;
  });
  return !DIALECTS.draft7.test(dialect) || hasSiblings || BY_DIALECT.test(JSON.stringify(whole));
}

/** A bound that generators put on every integer. Without it, a schema accepts more. */
export function isSafeIntegerBound(key: string, value: unknown): boolean {
  return (key === 'minimum' || key === 'maximum') && value === (key === 'minimum' ? -1 : 1) * Number.MAX_SAFE_INTEGER;
}

function letters(text: unknown): string {
  return typeof text === 'string' ? text.toLowerCase().replace(/[\s_-]/g, '') : '\0';
}

/** Keys that generators write, and that tell a model nothing. `onDrop` is told each. */
export function withoutBoilerplate(whole: JsonObject, tool: string, onDrop: (key: string) => void): JsonObject {
  const says = (key: string, value: unknown, ownName: string | undefined): boolean => {
    const written = JSON.stringify(value);
    if (key === '$schema') return value !== whole.$schema || needsDialect(whole);
    if (key === 'title') return ownName === undefined || letters(ownName) !== letters(value);
    if (key === 'propertyNames') return written !== '{"type":"string"}';
    return !((key === 'required' && written === '[]') || (key === 'description' && value === ''));
  };
  return mapSchemas(whole, (schema, name, isParameter) =>
    without(schema, (key, value) => {
      // The title of one of a parameter's options is all that says what the option means.
      const ownName = schema === whole ? `${tool}Arguments` : isParameter ? name : undefined;
      const isDropped = !says(key, value, ownName);
      if (isDropped) onDrop(key);
      return isDropped;
    }),
  );
}
