/** Whether what ran in a checkout was that checkout's own code. Where it was not, no change in the code can show. */
import { existsSync, statSync } from 'node:fs';
import { basename, dirname, extname, isAbsolute, join, relative, sep } from 'node:path';
import { cannot, type Finding, type Remark } from '../../analysis/gate/verdict.js';
import { stringsIn } from '../../base/json.js';
import type { Driver } from '../../spec/driver/driver.js';
import { isShellLine } from '../../spec/environment.js';
import type { Scenario } from '../../spec/scenario/scenario.js';
import { type CodeOrigin, type Launch, linksOutOf, originsOf } from '../../system/code-origins.js';
import { cachePath, isUnder } from '../../system/paths.js';
import { installedFolderOf, namesRelease, programsOfProject, runsProject } from '../../spec/project.js';
import type { Checkout } from './checkout.js';

const BUILD_FOLDER = /^(.*?\/)?(dist|build|out)(?=\/|$)/;
const SOURCE_FILE = /^\.([cm]?[jt]sx?|vue|svelte|py|go|rs|java|kt|cs|c|cpp)$/;
const OWN_COPY =
  'Name its files from the driver, as in {{driverDir}}/server.js, and let gate.prepare install the project in its own folder.';

export interface Side {
  checkout: Checkout;
  scenarios: Scenario[];
  drivers: Driver[];
  /** The working tree's drivers. */
  today: Driver[];
  /** The files that differ between the commit and the working tree, from its top. */
  changed: string[];
}

function isInTree(path: string, checkout: Checkout): boolean {
  const isTheirs = path === process.execPath || isUnder(path, cachePath()) || isUnder(path, checkout.dir);
  return checkout.holds(path) && !isTheirs;
}

function leakAmong(origins: CodeOrigin[], checkout: Checkout): Remark | undefined {
  const leak = origins.find(({ path }) => isInTree(path, checkout));
  if (!leak) return undefined;
  const through = leak.through.includes(checkout.root) && isAbsolute(leak.through) ? 'its full path' : leak.through;
  const file = relative(checkout.root, leak.path) || 'folder';
  return cannot(`Both runs use the working tree's ${file}, through ${through}. ${OWN_COPY}`);
}

/** A build that is committed, and was not made again, is the same on both sides whatever its source says. */
function staleAmong(origins: CodeOrigin[], { checkout, changed }: Side): Remark | undefined {
  if (!changed.some((file) => SOURCE_FILE.test(extname(file)))) return undefined;
  const stale = origins
    .filter(({ path }) => isUnder(path, checkout.dir) && !path.split(sep).includes('node_modules'))
    .flatMap(({ path }) => BUILD_FOLDER.exec(relative(checkout.dir, path))?.[0] ?? [])
    .filter((folder) => statSync(join(checkout.dir, folder)).isDirectory())
    .find((folder) => !changed.some((file) => isUnder(file, folder)) && !checkout.isBuilt(join(checkout.dir, folder)));
  const problem = `Source files have changed and ${stale} has not, so it may be a stale build.`;
  return stale ? cannot(`${problem} Set gate.prepare in toolmeter.yaml to the command that builds it.`) : undefined;
}

function commandOf({
  settings: { command, args, extraArgs, verbs, guides, instructions, files, links },
  packageDir,
}: Driver): string[] {
  const ofVerbs = stringsIn({ verbs, guides }).filter(
    ({ text, path }) => path.includes('command') || isShellLine(path) || text.includes('/'),
  );
  const texts = stringsIn([command, args, extraArgs, instructions, files, links, packageDir]);
  return [...texts, ...ofVerbs].map(({ text }) => text);
}

async function driverOrigins(driver: Driver, { checkout }: Side): Promise<CodeOrigin[]> {
  const { cwd, env: own = {} } = driver.settings;
  const { env, signal } = checkout.context;
  const launch: Launch = {
    texts: commandOf(driver),
    cwd,
    env: { PATH: env.PATH, HOME: env.HOME, ...own },
    top: checkout.dir,
  };
  const ofVariables = await originsOf({ ...launch, texts: Object.values(own) }, signal);
  return [
    ...(await originsOf(
      { ...launch, texts: [...launch.texts, ...(cwd && !isUnder(cwd, checkout.dir) ? [cwd] : [])] },
      signal,
    )),
    // A variable may name a key or a database that is no part of any commit.
    ...ofVariables.filter(({ path }) => existsSync(checkout.pathOf(path))),
  ];
}

/** What a driver says, wherever its project is. */
function definitionOf({ settings, version }: Driver, root: string): string {
  return JSON.stringify([settings, version]).replaceAll(JSON.stringify(root).slice(1, -1), '');
}

/** `isOwn` says that the commit decides what the driver starts. */
async function judgeDriver(driver: Driver, side: Side): Promise<{ problem?: Remark; isOwn: boolean }> {
  const { checkout, today } = side;
  const { command, cwd, args = [], url } = driver.settings;
  const now = today.find(({ label }) => label === driver.label);
  const isRewritten = now?.files.some((file) => side.changed.includes(relative(checkout.root, file)));
  // The fault may be in the commit's driver alone, and the pull request that repairs it must be able to pass.
  const failing = (problem: Remark): { problem: Remark; isOwn: boolean } => ({
    problem: { ...problem, remedy: isRewritten ? 'accept' : undefined },
    isOwn: false,
  });
  if (!command) {
    if (now?.settings.url !== url) return { isOwn: true };
    return failing(cannot('Both runs reach the same running server. Give the driver a "command" that starts it.'));
  }
  const origins = await driverOrigins(driver, side);
  const problem = leakAmong(origins, checkout) ?? staleAmong(origins, side);
  if (problem) return failing(problem);

  const isInCheckout = (path: string): boolean => isUnder(path, checkout.dir);
  const project = cwd ?? dirname(driver.files.at(-1) ?? checkout.dir);
  const installedFolder = installedFolderOf(project);
  const installed = [
    ...programsOfProject(project).map((name) => origins.filter(({ through }) => basename(through) === name)),
    origins.filter(({ path, through }) => isAbsolute(through) && path.includes(installedFolder)),
  ].find((places) => places.length > 0 && !places.some(({ path }) => isInCheckout(path)));
  const isEditable = origins.some(({ through, path }) => through.startsWith('a package') && isInCheckout(path));
  if (installed && !isEditable)
    return failing(
      cannot(`Both runs start ${installed[0]?.path}, which is an installed copy of this project. ${OWN_COPY}`),
    );
  const isOwn =
    origins.some(({ path }) => isInCheckout(path)) ||
    (!!cwd && isInCheckout(cwd) && runsProject([command, ...args])) ||
    (driver.settings.package ? !!driver.file || driver.specifier.includes('@') : namesRelease(args)) ||
    !now ||
    definitionOf(now, checkout.root) !== definitionOf(driver, checkout.dir);
  return { isOwn };
}

async function judgeScenario(scenario: Scenario, side: Side): Promise<{ problem?: Remark; isOwn: boolean }> {
  const { checkout } = side;
  const { site, steps } = scenario;
  const { env, signal } = checkout.context;
  if (site?.kind === 'url' && !site.command)
    return {
      problem: cannot('Both runs reach the same running site. Give it a "command" that starts it.'),
      isOwn: false,
    };
  const folder = site?.kind === 'static' ? site.dir : undefined;
  // A build's output is not in the commit, and a copy of today's would hide every change in it.
  if (folder && checkout.isBrought(folder)) {
    const problem =
      "Its site's folder is not in the commit, so both runs used the same files. Build it with gate.prepare.";
    return { problem: cannot(problem, 'accept'), isOwn: false };
  }
  const command =
    site?.kind === 'url' && site.command?.replace(/\$\{?(\w+)\}?/g, (all, name: string) => env[name] ?? all);
  const paths = stringsIn(steps.map(({ args }) => args)).filter(({ text }) => text.includes(checkout.root));
  const lines = steps.map(({ line }) => line?.command);
  const texts = [command, folder, ...lines, ...paths.map(({ text }) => text)].filter(
    (text) => typeof text === 'string',
  );
  const origins = await originsOf(
    { texts, cwd: site?.kind === 'url' ? site.cwd : undefined, env, top: checkout.dir },
    signal,
  );
  const isOwn = !!site && site.kind !== 'shop' && (site.kind === 'url' || !!folder || !!site.package);
  return { problem: leakAmong(origins, checkout) ?? staleAmong(origins, side), isOwn };
}

export async function sameCodeIn(side: Side): Promise<Finding[]> {
  const { checkout } = side;
  const linked = leakAmong(
    linksOutOf(checkout.dir).filter(({ path }) => existsSync(checkout.pathOf(path))),
    checkout,
  );
  if (linked) return [linked];
  const drivers = await Promise.all(
    side.drivers.map(async (driver) => ({ driver, ...(await judgeDriver(driver, side)) })),
  );
  const scenarios = await Promise.all(
    side.scenarios.map(async (scenario) => ({ scenario, ...(await judgeScenario(scenario, side)) })),
  );
  const outside = ({ problem, isOwn }: { problem?: Remark; isOwn: boolean }): boolean => !problem && !isOwn;
  const ofCells = scenarios.filter(outside).flatMap(({ scenario }) =>
    drivers.filter(outside).map(({ driver }): Finding => {
      const nothing = 'Nothing that it runs comes from this repository, so both runs are the same.';
      const remark: Remark = driver.file
        ? cannot(
            `${nothing} Start the tool from the project's files, name its release, or use a baseline in place of --against.`,
          )
        : { kind: 'note', message: `${nothing} Only its limits are checked.` };
      return { scenario: scenario.name, driver: driver.label, ...remark };
    }),
  );
  return [
    ...scenarios.flatMap(({ scenario, problem }) => (problem ? { scenario: scenario.name, ...problem } : [])),
    ...drivers.flatMap(({ driver, problem }) => (problem ? { driver: driver.label, ...problem } : [])),
    ...ofCells,
  ];
}
