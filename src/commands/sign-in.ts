import { CompiledDriver } from '../spec/driver/compile.js';
import type { Driver } from '../spec/driver/driver.js';
import { placeholdersIn } from '../spec/driver/template.js';
import type { Target } from '../spec/target.js';
import type { Context } from '../system/context.js';
import type { CommandContext } from './context.js';

type MaybeTerminal = Context & Pick<CommandContext, 'ask'>;

/** Signs in to each remote server that asks for it. Without a terminal, nothing waits for a person. */
export async function signInTo(targets: Target[], context: MaybeTerminal): Promise<void> {
  for (const target of context.ask ? targets : []) {
    if (target.transport === 'cli' || !target.remote || target.program) continue;
    await (await import('../capture/connection/oauth/sign-in.js')).signIn(target.remote, context);
  }
}

export function signInForDrivers(drivers: Driver[], context: MaybeTerminal): Promise<void> {
  const remote = drivers.filter(
    ({ settings: { url, command, headers, env } }) =>
      url && !command && placeholdersIn([url, headers, env]).length === 0,
  );
  return signInTo(
    remote.map((driver) => new CompiledDriver(driver, [], {}).target),
    context,
  );
}
