/** Which of a project's files each host reads, and how it writes them into a request. All of it is in catalog/project.yaml. */
import * as z from 'zod';
import { lazy } from '../../base/lists.js';
import { readShipped } from '../catalog/read.js';

const names = z.array(z.string());
const flag = z.boolean().optional();
/** Patterns of paths. `$a.b` stands for those that the host's setting `a.b` gives. */
const patterns = names.default([]);

/** Some lines of a config. `{name}` and the like are filled in for one item. */
const setting = z.strictObject({ file: z.string(), data: z.record(z.string(), z.unknown()) });
export type Setting = z.infer<typeof setting>;

const instructionRules = z.strictObject({
  /** In each folder, the host reads the first of these lists that has a file. */
  first: z.array(names),
  also: patterns,
  /** It reads these too, unless their front matter limits them to some paths. */
  rules: patterns,
  except: patterns,
  /** It leaves out front matter, and comments that start a line. */
  strips: flag,
  form: z.string(),
  /** Reference tokens that come once with any number of files. */
  wrapperTokens: z.number().default(0),
  /** On all the files together. */
  limit: z.strictObject({ bytes: z.number(), setting: z.string() }).optional(),
  /** It follows `@path`. */
  imports: z
    .strictObject({
      hops: z.number(),
      /** It follows a name only with one of these endings, or with none. */
      endings: z.string().optional(),
      /** It puts the file in the place of the name, each time that it is named. Other hosts add each file once. */
      inPlace: z.strictObject({ form: z.string(), missing: z.string(), circular: z.string() }).optional(),
    })
    .optional(),
});
export type InstructionRules = z.infer<typeof instructionRules>;

const listRules = z.strictObject({
  files: names,
  /** It does not look inside a folder that is a skill. */
  stopsAtSkill: flag,
  /** The name is the path, with this between its parts. Otherwise it is in the front matter. */
  namedByPath: z.string().optional(),
  /** It drops a file that lacks one of these fields. If it needs no description, it takes the first line as one. */
  needs: names.default([]),
  /** It drops a file whose front matter is not valid YAML. Other hosts then read it line by line. */
  needsYaml: flag,
  /** It drops a file that starts with a byte-order mark. */
  refusesMark: flag,
  /** It lists two files of one name twice. */
  repeatsNames: flag,
  form: z.string(),
  /** What remains of an entry for which the list has no room, or for which `bareWhen` is set. */
  bareForm: z.string().optional(),
  bareWhen: setting.optional(),
  /** It comes once for each folder that has entries. */
  folderForm: z.string().optional(),
  wrapperTokens: z.number().default(0),
  describedBy: names.default(['description']),
  defaults: z.record(z.string(), z.string()).default({}),
  /** The most characters of a description. */
  longest: z.number().optional(),
  oneLine: flag,
  /** The characters that it writes as XML entities. */
  escapes: z.string().default(''),
  /** A field that hides the entry when it is true, and fields that do so with these values. */
  hiddenBy: z.string().optional(),
  hiddenWhen: z.record(z.string(), z.string()).default({}),
  waitsForPaths: flag,
});
export type ListRules = z.infer<typeof listRules>;

/** The room that skills and commands share. */
const listLimit = z.strictObject({
  windowShare: z.number(),
  /** By tokenizer, where the host does not assume 4. */
  charactersPerToken: z.record(z.string(), z.number()).default({}),
  /** Each entry is rounded up to whole tokens. */
  roundsUp: flag,
  /** The characters that the host's own skills take. */
  taken: z.number(),
  /** Descriptions of the host's own that it drops before any of the project's. */
  givesWay: z.strictObject({ characters: z.number(), tokens: z.number() }).optional(),
});
export type ListLimit = z.infer<typeof listLimit>;

export const LISTED_KINDS = ['skill', 'command', 'subagent'] as const;
export type ListedKind = (typeof LISTED_KINDS)[number];

const fileTree = z.strictObject({ items: z.number(), closed: names, ignoreFiles: names });
export type FileTreeRules = z.infer<typeof fileTree>;

const hostRules = z.strictObject({
  /** Its rules are not checked against its requests. */
  isRough: flag,
  /** A project that has one of these is taken to be used with this host. */
  marks: names,
  /** Its short names for models. */
  modelNames: z.record(z.string(), z.string()).default({}),
  /** The files from which it takes MCP servers. */
  configs: names,
  settings: names.default([]),
  /** These change what it sends in ways that toolmeter does not follow, so each gets a note. */
  uncountedSettings: names.default([]),
  uncountedFiles: patterns,
  instructions: instructionRules,
  lists: z.partialRecord(z.enum(LISTED_KINDS), listRules),
  listLimit: listLimit.optional(),
  /** It shows the model the names of the project's files. */
  fileTree: fileTree.optional(),
  /** What turns one item off. It is both obeyed and advised. */
  off: z.partialRecord(z.enum([...LISTED_KINDS, 'server', 'tool']), setting),
});
export type HostRules = z.infer<typeof hostRules>;

const projectSchema = z.object({ otherConfigs: names, otherFiles: names, hosts: z.record(z.string(), hostRules) });

export const projectRules = lazy(() => projectSchema.parse(readShipped('project.yaml')));
