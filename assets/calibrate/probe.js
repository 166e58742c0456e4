// Usage: probe.js SOCKET mcp | probe.js SOCKET cli
// The MCP server and the CLI that a host is given. Both only pass on what toolmeter says.
import { once } from 'node:events';
import { request } from 'node:http';
import { createInterface } from 'node:readline';
import { json } from 'node:stream/consumers';

const [socketPath, kind] = process.argv.slice(2);

async function ask(body) {
  const [response] = await once(request({ socketPath, method: 'POST', path: `/probe/${kind}` }).end(body), 'response');
  return json(response);
}

if (kind === 'cli') {
  const { text, exitCode } = await ask('{}');
  process.stdout.write(text);
  process.exitCode = exitCode;
} else {
  for await (const line of createInterface({ input: process.stdin })) {
    for (const message of await ask(line)) console.log(JSON.stringify(message));
  }
}
