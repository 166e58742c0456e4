/** `gate --project`: a project's own files and servers, against a baseline or another commit. */
import { existsSync } from 'node:fs';
import { type Baseline, baselineText } from '../../analysis/gate/baseline.js';
import {
  judgeProject,
  type MeasuredProject,
  PROJECT,
  projectBaseline,
  projectBudgets,
  faultsIn,
} from '../../analysis/gate/project.js';
import { cannot, type Finding, type GateResult, verdictOf } from '../../analysis/gate/verdict.js';
import { monthOf } from '../../analysis/price/month.js';
import { UserError } from '../../base/errors.js';
import { mapStrings } from '../../base/json.js';
import { didYouMean } from '../../base/nearest.js';
import { maskFields } from '../../recording/mask-fields.js';
import type { Acceptance } from '../../report/sections/gate.js';
import type { Config } from '../../spec/config.js';
import { projectRoot } from '../../spec/project-files/folders.js';
import { readProject } from '../../spec/project-files/project.js';
import { readBaseline, refuseToReplace } from '../../store/baseline-file.js';
import { checkOut, findCommit, ignoredPaths } from '../../system/checkout.js';
import { writeAtomically } from '../../system/files.js';
import { isUnder } from '../../system/paths.js';
import { stopIfAsked } from '../../system/signals.js';
import { shownPath } from '../../system/text-files.js';
import type { CommandContext } from '../context.js';
import { projectTerms } from '../project.js';
import { type PricingFlags, pricingOf } from '../run/pricing.js';
import { type PlannedServer, projectServers, startServers } from '../servers.js';
import { hintFor, inCheckout, prepare } from './against.js';

interface ProjectFlags extends PricingFlags {
  against?: string;
  accept?: boolean;
  baseline?: string;
  update?: boolean;
  timeout?: number;
}

export interface ProjectGate {
  context: CommandContext;
  flags: ProjectFlags;
  config: Config;
  /** The baseline's. */
  path: string;
}

function withoutSkipped(planned: PlannedServer[], skip: string[]): PlannedServer[] {
  const reason = 'gate.project.skip lists it.';
  return planned.map((server) =>
    skip.includes(server.name) ? { name: server.name, status: 'skipped', reason, notes: [] } : server,
  );
}

/** Only what another checkout would have too is counted, so a file that git ignores is not. */
async function measure(context: CommandContext, { config, flags }: ProjectGate): Promise<MeasuredProject> {
  const root = projectRoot(context.cwd);
  const ignored = await ignoredPaths(root, context);
  const leftOut = new Set<string>();
  const isLeftOut = (path: string): boolean => ignored.some((each) => isUnder(path, each)) && !!leftOut.add(path);
  const options = { isPortable: true, isLeftOut };
  const project = readProject(context.cwd, options);
  const planned = withoutSkipped(projectServers(context, options), config.gate?.project?.skip ?? []);
  const servers = (await startServers(planned, flags.timeout, context)).map((server) => {
    if (!('upfront' in server)) return server;
    const portable = mapStrings(server.upfront, (text) => text.replaceAll(root, '<project>'));
    return { ...server, upfront: maskFields(portable, server.masks.name) };
  });
  context.secrets.findIn(
    project.views.flatMap(({ sections }) => sections.flatMap(({ entries }) => entries.map(({ text }) => text))),
  );
  const notes = [...leftOut].map((path) => `Not counted: ${shownPath(path)}, which git ignores.`);
  return { project: { ...project, notes: [...project.notes, ...notes] }, servers };
}

/** Both sides would then measure the working tree's code. */
function sameCodeIn({ servers }: MeasuredProject, root: string, ref: string): Finding[] {
  return servers
    .filter((server) => 'target' in server && server.target.program?.words.some((word) => isUnder(word, root)))
    .map(({ name }) =>
      cannot(
        `At ${ref}, ${name} starts from the working tree's own folder. Give its config a relative path.`,
        'accept',
      ),
    );
}

async function measureCommit(ref: string, gate: ProjectGate): Promise<{ earlier: MeasuredProject; gaps: Finding[] }> {
  const { context, config } = gate;
  const commit = await findCommit(ref, context);
  return inCheckout(commit, config, context, async (checkout) => {
    await checkOut(commit, checkout.dir, context);
    // Only a server can need a build.
    if (projectServers(checkout.context).length > 0) await prepare(checkout, ref, config);
    const earlier = await measure(checkout.context, gate);
    const failures = faultsIn(earlier).map(({ message }) =>
      cannot(`At ${ref}, ${message}${hintFor(config)}`, 'accept'),
    );
    return { earlier, gaps: [...failures, ...sameCodeIn(earlier, commit.root, ref)] };
  });
}

async function storedBaseline({ path, context }: ProjectGate): Promise<Baseline> {
  if (!existsSync(path))
    throw new UserError(
      `There is no baseline at ${shownPath(path)}. Make one with "toolmeter gate --project --update".`,
    );
  const baseline = await readBaseline(path, context.secrets);
  if (baseline.observe === PROJECT) return baseline;
  throw new UserError(`${shownPath(path)} is a baseline of scenarios, and not of a project.`);
}

export async function gateProject(gate: ProjectGate): Promise<{ result: GateResult; acceptance: Acceptance }> {
  const { context, flags, config, path } = gate;
  const { project: own, tolerance, budgets } = config.gate ?? {};
  const rules = { tolerance: own?.tolerance ?? tolerance, budgets: own?.budgets ?? budgets };
  const known = projectServers(context).map(({ name }) => name);
  const unknown = own?.skip?.find((name) => !known.includes(name));
  if (unknown)
    throw new UserError(
      `gate.project.skip names "${unknown}", which is no server of this project.${didYouMean(unknown, known)}`,
    );
  const budgetsAlone = !flags.baseline && !own?.baseline && !existsSync(path) && projectBudgets(rules).length > 0;
  if (flags.update) refuseToReplace(path, PROJECT);
  const stored = flags.update || flags.against !== undefined || budgetsAlone ? undefined : await storedBaseline(gate);
  const commit = flags.against === undefined ? undefined : await measureCommit(flags.against, gate);
  const measured = await measure(context, gate);
  const { terms } = projectTerms(pricingOf(flags, config), measured.project);
  const sharesBudgets = !own?.budgets && !!(config.scenarios ?? config.drivers);
  const check = { rules, sharesBudgets, terms, month: monthOf(config.session) };
  const withFindings = (result: GateResult, more: Finding[]): GateResult => {
    const findings = [...result.findings, ...more];
    return { ...result, findings, verdict: verdictOf(findings) };
  };
  if (commit) {
    const result = judgeProject(measured, projectBaseline(commit.earlier, terms), check);
    return { result: withFindings(result, commit.gaps), acceptance: 'accept' };
  }
  if (!flags.update) {
    const message = `There is no baseline at ${shownPath(path)}, so only the fixed limits were checked.`;
    return {
      result: withFindings(judgeProject(measured, stored, check), stored ? [] : [{ kind: 'note', message }]),
      acceptance: 'update',
    };
  }
  const next = projectBaseline(measured, terms);
  const result = judgeProject(measured, next, { ...check, rules: {} });
  const isWhole = result.verdict === 'pass';
  await stopIfAsked(context.signal);
  if (isWhole) writeAtomically({ [path]: baselineText(next) });
  const message = isWhole ? `Wrote the baseline to ${shownPath(path)}. Commit it.` : 'The baseline was not updated.';
  const ofBudgets = judgeProject(measured, next, check).findings.filter(({ remedy }) => remedy === 'limit');
  const notes = [{ message }, ...ofBudgets].map((each): Finding => ({ ...each, kind: 'note' }));
  return { result: withFindings(result, notes), acceptance: 'update-later' };
}
