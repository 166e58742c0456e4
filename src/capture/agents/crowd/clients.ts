/** Connects each agent to the tool, sharing what the set-up says, and to the lock. */

import type { Setup } from '../../../spec/driver/contention.js';
import type { Driver } from '../../../spec/driver/driver.js';
import { OWNER_VARIABLE } from '../../../system/lock/owner.js';
import { shippedPath } from '../../../system/paths.js';
import { freePort } from '../../../system/servers.js';
import { type Launch, prepareLaunch } from '../../connection/connection.js';
import { Session } from '../../session.js';

/** What all the agents of a set-up have in common. */
export type Commons = Pick<Launch, 'sandbox' | 'values' | 'timeoutMs' | 'signal'>;

function open(driver: Driver, settings: Driver['settings'], commons: Commons): Promise<Session> {
  return Session.open(prepareLaunch({ ...commons, driver: { ...driver, settings }, flags: [] }));
}

/** `first` is the session of the agent who came first, and who started whatever is shared. */
export async function connectTool(
  { shares, driver }: Setup,
  agent: string,
  commons: Commons,
  first: Session | undefined,
): Promise<Session> {
  if (first && shares === 'connection') return first;
  const settings = first ? { ...driver.settings, files: {}, links: {} } : driver.settings;
  if (first && shares === 'server')
    return open(driver, { ...settings, command: undefined }, { ...commons, values: first.launch.values });
  return open(driver, settings, { ...commons, values: { ...commons.values, agent, port: await freePort() } });
}

/** The lock as agents have it: a command, whose time and tokens count like any other's. */
export function connectLock({ driver }: Setup, agent: string, commons: Commons): Promise<Session> {
  const settings: Driver['settings'] = {
    transport: 'cli',
    command: '{{node}}',
    args: ['{{toolmeter}}'],
    typed: 'toolmeter',
    env: { [OWNER_VARIABLE]: agent },
  };
  return open(driver, settings, { ...commons, values: { toolmeter: shippedPath('dist', 'cli', 'bin.js') } });
}
