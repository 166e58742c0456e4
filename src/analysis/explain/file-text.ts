/** An agent needs a file's exact text to edit it, so no advice changes a reply that may be one. */
import { jsonIn, objectIn, stringsIn } from '../../base/json.js';
import { uncoloured } from '../../base/pattern.js';
import { commandsIn } from '../../base/shell-words.js';
import { type Call, FETCHES, replyText } from '../../recording/call.js';

/** One word that ends like a file's name, and is no address of a page or a person. */
const FILE_NAME = /^(?!https?:)[^\s@]*\.[a-z][a-z\d]{0,7}$/i;
const READING_TOOL = /read|cat|content|blob|raw|source|diff|view|open|file$/i;
const PLACE_OF_FILE = /path|file|uri/i;
const READING_WORDS = ['cat', 'head', 'tail', 'sed', 'nl', 'bat', 'less', 'grep', 'rg', 'awk'];
/** As in `git blame`, and `git show HEAD:name`. */
const OF_VERSIONS = /(^| )(diff|blame|cat-file|grep|show (-\S+ )*\S*:\S+)( |$)/;
const PATCH = /^@@+ -\d/m;
/** In a command, `server.tool` and `schema.table` are as common as files, so only the endings of text files count. */
const TEXT_FILE =
  /\.(json[c5l]?|ya?ml|toml|md|txt|[ct]sv|xml|html?|css|ipynb|lock|ini|conf|[cm]?[jt]sx?|py|go|rs|sh|sql)$/i;
const SCRIPT = /\.([cm]?[jt]s|py|sh)$/;

function asksForFile(tool: string, args: unknown): boolean {
  return stringsIn(args).some(({ text, path }) => {
    const isPlace = path.some((key) => PLACE_OF_FILE.test(String(key)));
    return (isPlace && READING_TOOL.test(tool)) || (FILE_NAME.test(text) && (isPlace || TEXT_FILE.test(text)));
  });
}

function printsFile(line: string): boolean {
  const commands = commandsIn(line) ?? [];
  return commands.some(({ words: [program = '', ...words] }, index) => {
    // After a pipe, `head` only shortens what another command printed.
    if (commands[index - 1]?.operator === '|') return false;
    if (READING_WORDS.includes(program) || OF_VERSIONS.test([program, ...words].join(' '))) return true;
    // Behind a bridge, a tool's arguments are one word of JSON.
    if (words.some((word, at) => asksForFile(words.slice(0, at).join(' '), objectIn(jsonIn(word))))) return true;
    return words.some((word, at) => TEXT_FILE.test(word) && !(at === 0 && SCRIPT.test(word)));
  });
}

export function mayBeFileText(call: Call): boolean {
  const { request } = call;
  if (PATCH.test(uncoloured(replyText(call)))) return true;
  if (request.type !== 'tool') return request.type === 'read' || printsFile(request.command);
  if (request.name === FETCHES.resource) return /^file:|\/[^/]+\.\w+$/.test(String(request.args.uri));
  return asksForFile(request.name, request.args);
}
