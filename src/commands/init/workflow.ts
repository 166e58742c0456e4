/** The GitHub workflow for one project. */
import { join, relative } from 'node:path';
import { isMap, isSeq, parseDocument } from 'yaml';
import { readAsset } from '../../system/paths.js';
import type { Supply } from './supply.js';
import type { Toolchain, WorkflowStep } from './toolchain.js';

const ACCEPT = "${{ contains(github.event.pull_request.labels.*.name, 'tokens-accepted') && '--accept' || '' }}";

export interface WorkflowPlan {
  root: string;
  cwd: string;
  toolchain: Toolchain;
  supply: Supply;
  /** The variables that the driver reads. A project with none of its own drivers needs a browser. */
  variables?: string[];
  /** The tool is not the project's, so two commits would run the same code. */
  needsBaseline?: boolean;
  /** It gates the project's own files and servers, and no scenario. */
  isForProject?: boolean;
}

/** GitHub refuses a secret whose name starts with GITHUB_, and keeps its own token under that name. */
export function secretFor(variable: string): string | undefined {
  return variable === 'GITHUB_TOKEN' ? undefined : variable.replace(/^GITHUB_/i, 'GH_');
}

function gateStep({ supply, variables, needsBaseline, isForProject }: WorkflowPlan): WorkflowStep {
  const secrets = (variables ?? [])
    .filter(secretFor)
    .map((name) => [name, `\${{ secrets.${secretFor(name)} }}`] as const);
  return {
    run: `${supply.command} gate${isForProject ? ' --project' : ''} --comment${needsBaseline ? '' : ` --against HEAD^1 ${ACCEPT}`}`,
    env: {
      GITHUB_TOKEN: '${{ github.token }}',
      TOOLMETER_MATRIX: '${{ toJSON(matrix) }}',
      ...(variables ? Object.fromEntries(secrets) : { TOOLMETER_BROWSER: 'google-chrome' }),
    },
  };
}

/** GitHub reads workflows only at a repository's top, where each project needs a file of its own. */
export function workflowPath({ root, cwd, isForProject }: WorkflowPlan): string {
  const name = ['toolmeter', ...(isForProject ? ['project'] : []), ...(relative(root, cwd).match(/\w+/g) ?? [])].join(
    '-',
  );
  return join(root, '.github', 'workflows', `${name}.yml`);
}

export function workflowText(plan: WorkflowPlan): string {
  const { toolchain, supply } = plan;
  const folder = relative(plan.root, plan.cwd);
  // setup-node would otherwise look for pnpm's cache before pnpm is there.
  const node = { 'node-version': Number.parseInt(process.versions.node, 10), 'package-manager-cache': false };
  const upload = {
    uses: 'actions/upload-artifact@v6',
    if: '${{ !cancelled() }}',
    with: { name: 'toolmeter-report', path: join(folder, 'reports/latest') },
  };
  const steps: WorkflowStep[] = [
    { uses: 'actions/setup-node@v5', with: node },
    ...toolchain.setUp,
    ...toolchain.build.map((run) => ({ run })),
    ...(toolchain.programs ? [{ run: `realpath ${toolchain.programs} >> "$GITHUB_PATH"` }] : []),
    ...supply.steps,
    gateStep(plan),
    ...(plan.isForProject ? [] : [upload]),
  ];
  const document = parseDocument(readAsset('init/workflow.yml'));
  const job = document.getIn(['jobs', 'gate']);
  const list = document.getIn(['jobs', 'gate', 'steps']);
  if (isSeq(list)) list.items.push(...steps.map((step) => document.createNode(step)));
  const subject = [plan.isForProject && 'project', folder].filter(Boolean).join(', ');
  if (subject) document.set('name', `toolmeter (${subject})`);
  if (folder && isMap(job)) {
    job.items.splice(-1, 0, document.createPair('defaults', { run: { 'working-directory': folder } }));
  }
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}
