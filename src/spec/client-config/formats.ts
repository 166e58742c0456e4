/** Where each client keeps its servers, and what else in its file decides which of them the model is shown. */
import { basename, dirname, extname, join, resolve } from 'node:path';
import { globPattern } from '../../base/glob.js';
import { isObject, type JsonObject, mapStrings, objectIn, type Path, valueAt } from '../../base/json.js';
import { findUpwards } from '../../system/paths.js';

export interface WrittenServer {
  file: string;
  cwd: string;
  data: unknown;
}

export interface ConfigFormat {
  /** Where the tables of servers may be. Of two servers with one name, the later one is used. */
  places: Path[];
  /** The client fills in no variables, and hands a server little of its own environment. */
  literal?: boolean;
  /** Rewrites the client's own variables as `${…}`. */
  variables?(entry: JsonObject): JsonObject;
  /** Why the client does not start this server, or why toolmeter cannot. */
  skips?(name: string, entry: JsonObject): string | undefined;
  hides?(server: string, tool: string): boolean;
}

export const TURNED_OFF = 'it is turned off in the config.';
const BARE_VARIABLE = /\$([A-Za-z_]\w*)/g;

function listAt(data: unknown, ...path: string[]): unknown[] {
  return [valueAt(data, path) ?? []].flat();
}

function withBraces(entry: JsonObject, keys?: string[]): JsonObject {
  return mapStrings(entry, (text, [key]) =>
    (keys?.includes(String(key)) ?? true) ? text.replace(BARE_VARIABLE, '$${$1}') : text,
  );
}

function isServer(entry: unknown): boolean {
  return ['command', 'url'].some((key) => key in objectIn(entry));
}

function gemini({ data }: WrittenServer): ConfigFormat {
  const excluded = listAt(data, 'mcp', 'excluded');
  const allowed = listAt(data, 'mcp', 'allowed');
  return {
    places: [['mcpServers']],
    variables: (entry) => {
      // An included tool may be written with its arguments.
      const bare = mapStrings(entry, (text, [key]) => (key === 'includeTools' ? text.replace(/\(.*/s, '') : text));
      return withBraces(bare);
    },
    skips: (name) =>
      excluded.includes(name) || (allowed.length > 0 && !allowed.includes(name)) ? TURNED_OFF : undefined,
  };
}

function opencode({ file, data }: WrittenServer): ConfigFormat {
  const nested = valueAt(data, ['mcp', 'servers']);
  const rules = [
    ...Object.entries(objectIn(valueAt(data, ['tools']))),
    ...Object.entries(objectIn(valueAt(data, ['permission']))),
  ];
  return {
    places: [isObject(nested) && !isServer(nested) ? ['mcp', 'servers'] : ['mcp']],
    variables: (entry) =>
      mapStrings(entry, (text) =>
        text.replace(/\{(env|file):([^{}]+)\}/g, (_, kind: string, name: string) =>
          kind === 'env' || name.startsWith('~/') ? `\${${kind}:${name}}` : `\${file:${resolve(dirname(file), name)}}`,
        ),
      ),
    hides(server, tool) {
      const id = `${server}_${tool}`.replace(/[^\w-]/g, '_');
      const [, rule] = rules.findLast(([glob]) => globPattern(glob).test(id)) ?? [];
      return rule === false || rule === 'deny';
    },
  };
}

const ZED: ConfigFormat = {
  places: [['context_servers']],
  skips: (_, entry) => (isServer(entry) ? undefined : 'a Zed extension starts it, so the config has no command.'),
};

const GOOSE: ConfigFormat = {
  places: [['extensions']],
  variables: (entry) =>
    mapStrings(withBraces(entry, ['uri', 'headers']), (text) =>
      text.replace(/\$\{(\w+)\}/g, (whole, name: string) =>
        String((valueAt(entry, ['envs', name]) as string | undefined) ?? whole),
      ),
    ),
  skips: (_, { cmd, uri }) => ((cmd ?? uri) ? undefined : 'it is built into Goose, so the config has no command.'),
};

/** Claude Code's files, and those of the many clients that have copied their shape. */
function common({ file, cwd, data }: WrittenServer, readBeside: (path: string) => unknown): ConfigFormat {
  const repository = findUpwards(cwd, '.git');
  const projects = [...new Set([cwd, ...(repository ? [dirname(repository)] : [])])].map((dir) => ['projects', dir]);
  const settings = basename(file) === '.mcp.json' ? ['settings.json', 'settings.local.json'] : [];
  const claudeLists = (...path: string[]): unknown[] =>
    settings.flatMap((name) => listAt(readBeside(join('.claude', name)), ...path));
  const denied = claudeLists('permissions', 'deny').map((rule) => globPattern(String(rule)));
  const off = [
    ...projects.flatMap((project) => listAt(data, ...project, 'disabledMcpServers')),
    ...claudeLists('disabledMcpjsonServers'),
  ];
  const values = Object.values(objectIn(data));
  const isFlat = basename(file).endsWith('mcp.json') && values.some(isServer) && values.every(isObject);
  return {
    places: isFlat
      ? [[]]
      : [
          ['mcpServers'],
          ['servers'],
          ['mcp', 'servers'],
          ['settings', 'mcp', 'servers'],
          ...projects.map((path) => [...path, 'mcpServers']),
        ],
    literal: basename(file) === 'claude_desktop_config.json',
    // Copilot CLI also fills in $NAME.
    variables: (entry) =>
      basename(file) === 'mcp-config.json' || 'tools' in entry ? withBraces(entry, ['env', 'headers']) : entry,
    skips: (name) => (off.includes(name) ? TURNED_OFF : undefined),
    hides: (server, tool) => denied.some((rule) => rule.test(`mcp__${server}`) || rule.test(`mcp__${server}__${tool}`)),
  };
}

/** `readBeside` gives the data of a file in the same folder, if there is one. */
export function formatOf(written: WrittenServer, readBeside: (path: string) => unknown): ConfigFormat {
  const { file, data } = written;
  const has = (...path: string[]): boolean => valueAt(data, path) !== undefined;
  const entriesAt = (key: string): JsonObject[] => Object.values(objectIn(valueAt(data, [key]))).map(objectIn);
  if (extname(file).toLowerCase() === '.toml') return { places: [['mcp_servers']], literal: true };
  if (has('context_servers')) return ZED;
  if (/\.ya?ml$/i.test(file) && has('extensions')) return GOOSE;
  if (basename(file).startsWith('opencode.') || entriesAt('mcp').some(isServer)) return opencode(written);
  const isGemini =
    basename(dirname(file)) === '.gemini' ||
    (has('mcpServers') && (basename(file) === 'settings.json' || has('mcp', 'excluded') || has('mcp', 'allowed'))) ||
    entriesAt('mcpServers').some((entry) => ['httpUrl', 'includeTools', 'excludeTools'].some((key) => key in entry));
  return isGemini ? gemini(written) : common(written, readBeside);
}
