// Runs an MCP server, and makes explain's lossless changes to what it sends. It shares no code with explain.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const server = spawn(process.argv[2], process.argv.slice(3), { stdio: ['inherit', 'pipe', 'inherit'] });

function pruneDefinitions({ $defs, ...rest }) {
  const kept = {};
  const isUsed = (name) => JSON.stringify([rest, kept]).includes(`"#/$defs/${name}"`);
  for (let names = Object.keys($defs); names.some(isUsed); names = names.filter((name) => !(name in kept)))
    for (const name of names.filter(isUsed)) kept[name] = $defs[name];
  for (const name of Object.keys($defs)) if (!(name in kept)) delete $defs[name];
}

function isBoilerplate(key, value) {
  const empty = { required: '[]', description: '""', propertyNames: '{"type":"string"}' };
  return key === '$schema' || empty[key] === JSON.stringify(value);
}

function slim(schema) {
  if (schema.$defs) pruneDefinitions(schema);
  if (schema.$defs && Object.keys(schema.$defs).length === 0) delete schema.$defs;
  return JSON.parse(JSON.stringify(schema), (key, value) => (isBoilerplate(key, value) ? undefined : value));
}

for await (const line of createInterface({ input: server.stdout })) {
  const message = JSON.parse(line);
  for (const tool of message.result?.tools ?? []) tool.inputSchema = slim(tool.inputSchema);
  for (const block of message.result?.content ?? [])
    if (/^[[{]/.test(block.text)) block.text = JSON.stringify(JSON.parse(block.text));
  console.log(JSON.stringify(message));
}
