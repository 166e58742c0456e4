import { expect, it } from 'vitest';
import { Access } from '../../../src/capture/connection/oauth/access.js';
import { readSignIn } from '../../../src/capture/connection/oauth/store.js';
import { shippedPath } from '../../../src/system/paths.js';
import { testContext } from '../../support/context.js';

it('opens a stored sign-in of format 1', () => {
  expect(readSignIn(shippedPath('test/samples/sign-in-1.json'))).toMatchObject({
    client: { client_id: 'sample' },
    tokens: { access_token: 'sample-access', refresh_token: 'sample-refresh' },
  });
});

it('gets no token for a server on plain http, and sends nothing to it', async () => {
  const remote = { url: 'http://mcp.invalid/', headers: {}, oauth: { clientId: 'a', clientSecret: 'b' } };
  const renewal = new Access(remote, testContext()).renew(new Response(), undefined, AbortSignal.abort());
  await expect(renewal).rejects.toThrow('Use https');
});
