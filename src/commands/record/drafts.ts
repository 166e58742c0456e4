/** The scenario and the driver of a session through the proxy. */
import { join } from 'node:path';
import type { Secrets } from '../../base/secrets/secrets.js';
import type { ListedTool } from '../../capture/connection/mcp-shown.js';
import { CallDraft } from '../../import/drafts/calls.js';
import { driverYaml, findSecrets } from '../../import/drafts/driver.js';
import { draftYaml } from '../../import/drafts/scenario.js';
import type { Call } from '../../recording/call.js';
import type { Program } from '../../spec/target.js';
import { writeAtomically } from '../../system/files.js';

export const DRAFT_FILES = { scenario: 'scenario.yaml', driver: 'driver.yaml' };
export const SCENARIO = 'recorded';

interface RecordedSession {
  dir: string;
  /** The file that holds the folder. The drafter removes it, since it outlasts a proxy that is killed. */
  claim: string;
  /** The server's name. */
  name: string;
  program: Program;
}

/** What the proxy tells the drafter. The session comes first. */
export interface DraftMessage {
  session?: RecordedSession;
  tools?: ListedTool[];
  /** Why some calls are not recorded. */
  cut?: string;
  call?: Call;
}

export class SessionDrafts {
  private readonly draft: CallDraft;
  private tools: ListedTool[] = [];
  private cut: string | undefined;

  constructor(
    readonly session: RecordedSession,
    private readonly secrets: Secrets,
  ) {
    findSecrets(session.program, secrets);
    this.draft = new CallDraft(secrets);
  }

  add({ tools, cut, call }: DraftMessage): void {
    this.tools = tools ?? this.tools;
    this.cut ??= cut;
    if (call) this.draft.add(call, this.tools);
  }

  write(): void {
    const { dir, name, program } = this.session;
    const items = [...this.draft.items(), ...(this.cut ? [this.cut] : [])];
    const about = { name: SCENARIO, task: '', source: 'a recorded session' };
    writeAtomically({
      [join(dir, DRAFT_FILES.scenario)]: draftYaml(items, about, this.secrets) ?? 'format: 1\nsteps: []\n',
      [join(dir, DRAFT_FILES.driver)]: driverYaml(name, program, dir, this.secrets),
    });
  }
}
