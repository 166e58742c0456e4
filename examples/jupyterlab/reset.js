// Leaves one file, and the default layout and settings.
const api = (method, path, body) =>
  fetch(`${process.env.TOOLMETER_SITE}/${path}`, {
    method,
    headers: { authorization: 'token pass123' },
    body: JSON.stringify(body),
  }).then(async (response) => {
    if (!response.ok) throw new Error(`${method} /${path} answered ${response.status}: ${await response.text()}`);
    return response;
  });
const setting = (id, value) => api('PUT', `lab/api/settings/@jupyterlab/${id}`, { raw: JSON.stringify(value) });

const { content } = await (await api('GET', 'api/contents')).json();
for (const { path } of content) await api('DELETE', `api/contents/${path}`);
await api('PUT', 'api/contents/notes.txt', { type: 'file', format: 'text', content: 'Sow the radishes.' });
await api('PUT', 'lab/api/workspaces/default', { data: {}, metadata: { id: 'default' } });
await setting('apputils-extension:notification', { fetchNews: 'false' });
await setting('apputils-extension:themes', {});
