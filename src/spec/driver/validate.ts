/** The checks on a driver file that its schema cannot express. */

import { existsSync } from 'node:fs';
import { stringsIn } from '../../base/json.js';
import { didYouMean } from '../../base/nearest.js';
import { isFolder, shownPath } from '../../system/text-files.js';
import type { YamlDocument } from '../yaml/document.js';
import type { YamlFile } from '../yaml/load.js';
import { callsOf, type Driver } from './driver.js';
import type { CallTemplate, Settings, WrittenDriver } from './schema.js';
import { FILTERS, placeholdersIn, unsafePlaceIn } from './template.js';

const START_VALUES = 'driverDir node platform package browser private dir port width height origin'.split(' ');
const START_FIELDS: unknown[] = 'command args extraArgs env url headers files links instructions'.split(' ');

export function validateLayer({ data, source }: YamlFile<WrittenDriver>): void {
  for (const { text, path } of stringsIn(data)) {
    for (const { name, filter, optional } of placeholdersIn(text)) {
      if (filter && !Object.hasOwn(FILTERS, filter)) {
        throw source.errorAt(path, `unknown filter "${filter}".${didYouMean(filter, Object.keys(FILTERS))}`);
      }
      if (START_FIELDS.includes(path[0]) && !optional && !START_VALUES.includes(name)) {
        throw source.errorAt(path, `unknown placeholder {{${name}}}.${didYouMean(name, START_VALUES)}`);
      }
    }
  }
}

function callProblem(call: CallTemplate, transport: 'mcp' | 'cli'): string | undefined {
  if (transport === 'mcp' && !call.shell) {
    if (call.exitCodes) return '"exitCodes" has no meaning with transport: mcp.';
    return call.tool && !call.argv ? undefined : 'with transport: mcp, a call has "tool" and no "argv".';
  }
  if (!call.shell && (call.args || !call.argv))
    return 'with transport: cli, a call has "argv" or "shell", and no "args".';
  const beside = call.shell && (['argv', 'command', 'plumbing', 'tool', 'args'] as const).find((each) => call[each]);
  return beside ? `"shell" is the whole line, so the call has no "${beside}".` : unsafePlaceIn(call.shell ?? '');
}

export function validateWhole(settings: Settings, source: YamlDocument): Driver['settings'] {
  const { transport, command, url } = settings;
  if (!transport) throw source.errorAt([], '"transport" is missing: give mcp or cli, or extend a driver.');
  if (!command && !(transport === 'mcp' && url)) {
    throw source.errorAt([], `"command" is missing${transport === 'mcp' ? ': give it, or a "url"' : ''}.`);
  }
  if (settings.package && !(settings.package.name && settings.package.version)) {
    throw source.errorAt(['package'], '"package" needs a name and a version.');
  }
  for (const key of transport === 'mcp'
    ? (['instructions', 'typed'] as const)
    : (['cwd', 'url', 'headers', 'oauth', 'elicitation', 'waitForTools'] as const)) {
    if (settings[key]) throw source.errorAt([key], `"${key}" has no meaning with transport: ${transport}.`);
  }
  if (settings.oauth && !url) throw source.errorAt(['oauth'], '"oauth" goes with a "url".');
  if (settings.cwd && !isFolder(settings.cwd))
    throw source.errorAt(['cwd'], `there is no folder ${shownPath(settings.cwd)}.`);
  for (const file of [settings.instructions ?? []].flat()) {
    if (!file.includes('{{') && !existsSync(file))
      throw source.errorAt(['instructions'], `there is no file ${shownPath(file)}.`);
  }
  const verbs = Object.entries(settings.verbs ?? {}).map(([verb, variants]) => ({
    path: ['verbs', verb],
    calls: [variants].flat().flatMap((variant) => (variant.unsupported ? [] : callsOf(variant))),
  }));
  for (const { path, calls } of [
    ...verbs,
    { path: ['guides'], calls: settings.guides ?? [] },
    { path: ['idle'], calls: [settings.idle ?? []].flat() },
  ]) {
    const problem = calls.map((call) => callProblem(call, transport)).find(Boolean);
    if (problem) throw source.errorAt(path, problem);
  }
  return { ...settings, transport };
}
