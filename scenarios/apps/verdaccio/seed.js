// Adds one user and a dozen packages to the registry, unless it has them.
import { createHash } from 'node:crypto';

const [USER, PASSWORD] = ['admin', 'pass123'];
const PUBLIC = ['basket', 'colours', 'dates', 'forms', 'icons', 'logger', 'money', 'router', 'search', 'tables'];
const NAMES = [...PUBLIC.map((name) => `garden-${name}`), '@shop/billing', '@shop/stock'];
const site = process.env.TOOLMETER_SITE;
const authorization = `Basic ${btoa(`${USER}:${PASSWORD}`)}`;

async function put(path, body, headers) {
  const init = {
    method: 'PUT',
    headers: { 'content-type': 'application/json', ...headers },
    body: JSON.stringify(body),
  };
  const response = await fetch(`${site}/${path}`, init);
  if (!response.ok) throw new Error(`PUT /${path} answered ${response.status}: ${await response.text()}`);
}

function publish(name) {
  const [version, archive] = ['1.0.0', Buffer.from(name)];
  const file = `${name.split('/').at(-1)}-${version}.tgz`;
  const dist = { shasum: createHash('sha1').update(archive).digest('hex'), tarball: `${site}/${name}/-/${file}` };
  const manifest = {
    name,
    version,
    description: `The package ${name}.`,
    keywords: ['garden', 'web'],
    license: 'MIT',
    dist,
  };
  const _attachments = { [file]: { data: archive.toString('base64'), length: archive.length } };
  const body = { name, 'dist-tags': { latest: version }, versions: { [version]: manifest }, _attachments };
  return put(name.replace('/', '%2f'), body, { authorization });
}

if (!(await fetch(`${site}/${NAMES[0]}`)).ok) {
  await put(`-/user/org.couchdb.user:${USER}`, { name: USER, password: PASSWORD });
  for (const name of NAMES) await publish(name);
}
