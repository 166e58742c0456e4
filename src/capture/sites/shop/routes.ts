/** The built-in shop. It keeps no state of its own, so every trial meets the same site. */

import type { Handler, SiteResponse } from '../server.js';
import { layout } from './layout.js';
import * as pages from './pages.js';
import { PRODUCTS } from './pages.js';

/** Constant, so that a saved state works in any later run, and costs the same tokens when a tool lists it. */
const SESSION = 'session=fernhill-demo-session';

function redirect(location: string, cookie?: string): SiteResponse {
  return {
    status: 303,
    headers: { location, ...(cookie && { 'set-cookie': `${cookie}; Path=/; HttpOnly; SameSite=Lax` }) },
  };
}

export const shop: Handler = ({ method, url, body, cookies }) => {
  const signedIn = cookies.includes(SESSION);
  const form = new URLSearchParams(body);
  const cartIds = cookies.find((cookie) => cookie.startsWith('cart='))?.match(/\d+/g) ?? [];
  const cart = cartIds.flatMap((id) => PRODUCTS[Number(id) - 1] ?? []);
  const page = (title: string, main: string, status = 200): SiteResponse => ({
    status,
    headers: { 'content-type': 'text/html; charset=utf-8' },
    body: layout(title, main, signedIn),
  });

  switch (`${method} ${url.pathname}`) {
    case 'GET /':
      return page('Home', pages.HOME);
    case 'GET /help':
      return page('Help', pages.HELP);
    case 'GET /products':
      return page('Products', pages.CATALOGUE);
    case 'GET /api/products': {
      const query = url.searchParams.get('q')?.toLowerCase() ?? '';
      const found = PRODUCTS.filter(({ name, category }) => `${name} ${category}`.toLowerCase().includes(query));
      return { headers: { 'content-type': 'application/json' }, body: JSON.stringify(found) };
    }
    case 'GET /login':
      return page('Sign in', pages.loginPage(false));
    case 'POST /login':
      if (form.get('email') === 'admin@test.com' && form.get('password') === 'pass123')
        return redirect('/account', SESSION);
      return page('Sign in', pages.loginPage(true));
    case 'GET /account':
      return signedIn ? page('Your account', pages.ACCOUNT) : redirect('/login');
    case 'GET /cart':
      return page('Your cart', pages.cartPage(cart));
    case 'POST /cart':
      return redirect('/cart', `cart=${[...cartIds, Number(form.get('id'))].join('-')}`);
    case 'GET /checkout':
      return cart.length > 0 ? page('Checkout', pages.CHECKOUT) : redirect('/cart');
    case 'POST /orders':
      return form.has('terms')
        ? page('Order placed', pages.orderPage(form.get('name') ?? '', cart))
        : redirect('/checkout');
    default: {
      const product = PRODUCTS.find(({ id }) => url.pathname === `/products/${id}`);
      return product
        ? page(product.name, pages.productPage(product))
        : page('Not found', '<h1>Page not found</h1>', 404);
    }
  }
};
