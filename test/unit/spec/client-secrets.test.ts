import { expect, it } from 'vitest';
import { redact } from '../../../src/base/secrets/command.js';
import { masksFor } from '../../../src/spec/client-config/secrets.js';

const shown = (line: string) => redact(line.split('|')).shown.join('|');

it.each([
  ['s|--api-key|abc|--port|80', 's|--api-key|***|--port|80'],
  ['s|--access-token=a b c', 's|--access-token=***'],
  ['s|-p|abc|-p|80:80', 's|-p|***|-p|80:80'],
  ['docker|run|-e|A=abc|-e|B|image', 'docker|run|-e|A=***|-e|B|image'],
  ['s|--header|X-Team: abc', 's|--header|X-Team: ***'],
  ['s|postgres://me:a/b@c@db/x', 's|postgres://***@db/x'],
  ['https://example.com/mcp?k=abc&v=2', 'https://example.com/mcp?k=***&v=***'],
  ['https://example.com/s/a1B2c3D4e5F6g7H8i9/mcp', 'https://example.com/s/***/mcp'],
  ['https://example.com/123e4567-e89b-12d3-a456-426614174000/sse', 'https://example.com/***/sse'],
  ['sh|-c|TOKEN=abc run --password "a b" now', 'sh|-c|TOKEN=*** run --password *** now'],
  ['s|{"apiKey":"abc","n":1}', 's|{"apiKey":***,"n":1}'],
  ['s|${API_KEY:-abc}', 's|${API_KEY:-***}'],
  ['s|--token|${X:-abc}', 's|--token|***'],
])('hides the secret in %s', (line, expected) => {
  expect(shown(line)).toBe(expected);
});

it.each([
  'npx|-y|@modelcontextprotocol/server-sequential-thinking@2026.8.31|/home/me/my-projects/shop_front_2024',
  's|--token|${env:TOKEN}|API_KEY=${input:api-key}|--no-auth|--verbose',
  'http://localhost:3000/@me/mcp',
  's|--max-tokens|4096|--tokens|200000|--auth|none|--key-file|dev.pem|--session-timeout=30',
  'python|-u|server.py',
  's|--commit|7c9e6679742a40deb44be07fc1f90ae7aa11bb22|--project-id=123e4567-e89b-12d3-a456-426614174000',
])('leaves %s whole', (line) => {
  expect(shown(line)).toBe(line);
});

it("leaves a tool's name whole when a setting shares a word with it", () => {
  const { name, message } = masksFor(['s', '-e', 'A=repos'], [['SETS', 'issues']], { SESSION_CLASS: 'user' });
  expect(name('list_user_repos_issues')).toBe('list_user_repos_issues');
  expect(message('no user, repos or issues')).toBe('no user, *** or ***');
});
