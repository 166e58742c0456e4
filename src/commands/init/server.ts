/** `init --mcp`: the files for one MCP server. */
import { join } from 'node:path';
import { ForeseenError, messageOf, UserError } from '../../base/errors.js';
import { counted } from '../../base/numbers.js';
import { visit } from '../../capture/definitions.js';
import { driverYaml, findSecrets, remoteDriverYaml, serverName } from '../../import/drafts/driver.js';
import { examplesOf } from '../../import/drafts/examples.js';
import { isAddress } from '../../spec/client-config/load.js';
import type { McpTarget } from '../../spec/target.js';
import { readAsset } from '../../system/paths.js';
import type { CommandContext } from '../context.js';
import { signInTo } from '../sign-in.js';
import { isOutside, programOf, type ToolFiles, toolFiles } from './tool.js';

const ON_VARIABLES =
  '\nIt gets only basic variables such as PATH and HOME. Put any other before the command: --mcp "NAME=$NAME node server.js".';

function targetOf(line: string, context: CommandContext): McpTarget {
  if (isAddress(line) && !URL.canParse(line)) throw new UserError('--mcp: this is not a whole address.');
  const program = isAddress(line) ? undefined : programOf(line, '--mcp', context);
  findSecrets(program ?? { words: [line], env: {} }, context.secrets);
  return program ? { transport: 'mcp', program } : { transport: 'mcp', remote: { url: line, headers: {} } };
}

export async function serverFiles(
  line: string,
  timeout: number | undefined,
  context: CommandContext,
): Promise<ToolFiles> {
  const { cwd, secrets } = context;
  const target = targetOf(line, context);
  const { program } = target;
  await signInTo([target], context);
  const connection = await visit(target, timeout, context).catch((error: unknown) => {
    if (!(error instanceof ForeseenError)) throw error;
    const cause = program
      ? `did not start: ${messageOf(error)}${ON_VARIABLES}`
      : `could not be used: ${messageOf(error)}`;
    throw new UserError(`Nothing was written, since the server ${cause}`);
  });
  const name = serverName(connection.name, program?.words ?? [line]);
  const tools = connection.offers?.tools() ?? [];
  const examples = examplesOf(tools);
  const driverText = program
    ? driverYaml(name, program, join(cwd, 'drivers'), secrets)
    : remoteDriverYaml(name, line, secrets);
  secrets.findIn(examples);
  context.print(`${name} lists ${counted(tools.length, 'tool')}. None was called.\n`);
  return toolFiles(name, driverText, {
    scenario: `${readAsset('init/server-scenario.yaml')}${secrets.maskForDraft(examples)}\n`,
    isOutside: !program || (await isOutside(program, context)),
    toAdd: 'To guard replies as well as definitions',
  });
}
