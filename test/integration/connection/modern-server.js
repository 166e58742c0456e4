// A server that speaks only revision 2026-07-28, on the official SDK. With a port, it speaks HTTP.
import { createServer } from 'node:http';
import { Readable } from 'node:stream';
import { createMcpHandler, inputRequired, inputResponse, McpServer } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import * as z from 'zod';

const text = (value) => ({ content: [{ type: 'text', text: value }] });
let grown = false;
let handler;

function build() {
  const server = new McpServer({ name: 'modern', version: '2.0.0' }, { instructions: 'Be modern.' });
  const addLate = () => server.registerTool('late', { description: 'Came after a call.' }, () => text('late'));
  if (grown) addLate();
  server.registerTool('list', { outputSchema: z.array(z.number()) }, () => ({
    ...text('3'),
    structuredContent: [1, 2, 3],
  }));
  server.registerTool('grow', {}, () => {
    grown = true;
    if (handler) handler.notify.toolsChanged();
    else addLate();
    return text('grown');
  });
  server.registerTool('ask', {}, ({ mcpReq: { inputResponses } }) => {
    const [answer, roots] = ['sure', 'roots'].map((key) => inputResponse(inputResponses, key));
    if (answer.kind !== 'missing') return text(`${answer.action} with ${roots.roots.length} root`);
    const sure = inputRequired.elicit({ message: 'Sure?', requestedSchema: { type: 'object', properties: {} } });
    return inputRequired({ inputRequests: { sure, roots: inputRequired.listRoots() } });
  });
  return server;
}

const [port] = process.argv.slice(2);
if (port) {
  handler = createMcpHandler(build, { legacy: 'reject' });
  createServer((request, response) => {
    const { method, headers, url } = request;
    const body = method === 'POST' ? Readable.toWeb(request) : undefined;
    void handler
      .fetch(new Request(`http://127.0.0.1${url}`, { method, headers, body, duplex: 'half' }))
      .then((answer) => {
        response.writeHead(answer.status, Object.fromEntries(answer.headers));
        return answer.body ? Readable.fromWeb(answer.body).pipe(response) : response.end();
      });
  }).listen(Number(port), '127.0.0.1');
} else serveStdio(build, { legacy: 'reject' });
