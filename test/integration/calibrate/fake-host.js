// Stands in for Gemini CLI, with rules that the tests know. Its package's version picks a fault.
import { spawn, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const { fault, log } = JSON.parse(readFileSync(new URL('../package.json', import.meta.url), 'utf8'));
const { mcpServers } = JSON.parse(readFileSync(`${process.env.HOME}/.gemini/settings.json`, 'utf8'));
const daemon = spawn('sleep', ['600'], { detached: true, stdio: 'ignore' });
writeFileSync(log, JSON.stringify({ env: process.env, pids: [process.pid, daemon.pid], cwd: process.cwd() }));
if (fault === 'exits') {
  console.error('No licence.');
  process.exit(0);
}
if (fault === 'hangs') await new Promise(() => setInterval(() => {}, 1000));

const words = (count) => ' word'.repeat(count);
const cut = (text, most) => (text.length > most ? `${text.slice(0, most)}${words(40)}` : text);
const tail = (text) => text.split('\n').slice(-1001).join('\n').slice(-20_000);
const skills = existsSync('.gemini/skills') ? readdirSync('.gemini/skills') : [];
const skillText = (name) => readFileSync(`.gemini/skills/${name}/SKILL.md`, 'utf8').split('---\n');
const system = [words(3000), ...skills.map((name) => skillText(name)[1])];
const tools = {
  run_shell_command: ({ command }) =>
    `${words(10)}\n${tail(spawnSync('sh', ['-c', command], { encoding: 'utf8' }).stdout)}`,
  read_file: ({ file_path: path }) => (path.endsWith('.png') ? '' : readFileSync(path, 'utf8')),
  activate_skill: ({ name }) => skillText(name).slice(2).join('---\n'),
};
const declarations = Object.keys(tools).map((name) => ({ name }));

for (const [server, { command, args }] of Object.entries(mcpServers)) {
  const child = spawn(command, args);
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  const ask = async (method, params) => {
    child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: 1, method, params })}\n`);
    return JSON.parse((await answers.next()).value).result;
  };
  system.push(((await ask('initialize', {})).instructions ?? '').slice(0, 700));
  for (const { name, description, inputSchema } of (await ask('tools/list')).tools) {
    declarations.push({ name: `x_${server}--${name}`, description: description + words(7), parameters: inputSchema });
    tools[`x_${server}--${name}`] = async (values) => {
      const { content, structuredContent } = await ask('tools/call', { name, arguments: values });
      const text = structuredContent
        ? JSON.stringify(structuredContent)
        : content.map((item) => item.text ?? '').join('');
      return `${words(25)}\n${cut(text, 30_000)}`;
    };
  }
}

const contents = [{ role: 'user', parts: [{ text: process.argv.at(-1).replace('--prompt=', '') }] }];
for (;;) {
  const body = {
    systemInstruction: { parts: [{ text: system.join('\n') }] },
    tools: [{ functionDeclarations: declarations }],
    contents,
  };
  const address = `${process.env.GOOGLE_GEMINI_BASE_URL}/v1beta/models/m:generateContent`;
  const answer = await (await fetch(address, { method: 'POST', body: JSON.stringify(body) })).json();
  const { name, args } = answer.candidates[0].content.parts[0].functionCall;
  if (fault === 'repeats') continue;
  const output = fault === 'denies' ? 'Permission denied.' : await tools[name](args);
  contents.push(answer.candidates[0].content, {
    role: 'user',
    parts: [{ functionResponse: { name, response: { output } } }],
  });
}
