// A server with all that format 1 counted differently. The baseline beside it was written by the release of that format.
const tool = (name, more) => ({ name, description: `Does ${name}.`, inputSchema: { type: 'object' }, ...more });
const words = (count) => 'buy milk '.repeat(count + Number(process.env.MORE ?? 0));
const base64 = (text) => Buffer.from(text).toString('base64');
const first = [
  tool('read', { outputSchema: { type: 'object', description: words(20) } }),
  tool('poll', { _meta: { ui: { visibility: ['app'] } } }),
];

export default {
  capabilities: { tools: { listChanged: true } },
  tools: first,
  list: (cursor, server) =>
    cursor === ''
      ? { tools: [tool('second_page')] }
      : { tools: [...server.tools, ...(server.client.roots ? [tool('list_roots')] : [])], nextCursor: '' },
  call(_, server) {
    server.setTools([...first, tool('late', { description: words(50) })]);
    const content = [
      { type: 'text', text: words(30) },
      { type: 'resource_link', name: 'a', uri: 'note://a', icons: [{ src: `data:image/png;base64,${base64('x'.repeat(99))}` }] },
      { type: 'resource', resource: { uri: 'note://b', mimeType: 'text/plain', blob: base64(words(40)) } },
      { type: 'image', mimeType: 'image/svg+xml', data: base64('<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"/>') },
    ];
    return { content, structuredContent: { notes: words(200) } };
  },
};
