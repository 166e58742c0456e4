import { escapeXml } from '../../../base/text.js';
import { readAsset } from '../../../system/paths.js';
import { field } from './layout.js';

export type Product = Record<'name' | 'category' | 'blurb' | 'price', string> & Record<'id' | 'stock', number>;

export const PRODUCTS = JSON.parse(readAsset('shop/products.json')) as Product[];
const CATEGORIES = [...new Set(PRODUCTS.map(({ category }) => category))];

export const HOME = `<h1>Goods that last</h1><p>Tools for the kitchen, the garden, the desk and the trail.</p>
<ul class="grid">${CATEGORIES.map((name, index) => `<li style="--hue:${index * 70}"><h2><a href="/products?q=${name}">${name}</a></h2></li>`).join('')}</ul>`;

export const HELP = `<h1>Delivery and returns</h1><p>Orders leave within two working days.</p>
<p>You may return anything unused within 30 days.</p>`;

// Its request is synchronous, so the page has its data or its error before `load`, and no reply can race with it.
export const CATALOGUE = readAsset('shop/products.html');

export function productPage({ id, name, blurb, price, stock }: Product): string {
  return `<h1>${name}</h1><p>${blurb}</p><p>${price}, ${stock} in stock</p>
<form method="post" action="/cart"><button name="id" value="${id}">Add to cart</button></form>`;
}

export function loginPage(refused: boolean): string {
  return `<h1>Sign in</h1>${refused ? '<p role="alert">That email and password do not match.</p>' : ''}
<form class="card" method="post" action="/login">${field('Email', 'email', 'username', 'email')}
${field('Password', 'password', 'current-password', 'password')}<button>Sign in</button></form>`;
}

export const ACCOUNT = `<h1>Welcome back</h1><p>You are signed in as admin@test.com.</p><h2>Recent orders</h2>
<table><tr><th>Order</th><th>Items</th><th>Status</th></tr>
<tr><td>1042</td><td>Cast iron skillet</td><td>Delivered</td></tr>
<tr><td>1057</td><td>Vacuum flask, Dry bag</td><td>On its way</td></tr></table>`;

export function cartPage(items: Product[]): string {
  if (items.length === 0) return '<h1>Your cart</h1><p>Your cart is empty.</p>';
  const rows = items.map(({ name, price }) => `<tr><td>${name}</td><td>${price}</td></tr>`).join('');
  return `<h1>Your cart</h1><table><tr><th>Item</th><th>Price</th></tr>${rows}</table>
<p><a href="/products">Keep shopping</a> or <a href="/checkout">Check out</a></p>`;
}

export const CHECKOUT = `<h1>Checkout</h1><form class="card" method="post" action="/orders">
${field('Full name', 'name', 'name')}${field('Email', 'email', 'email', 'email')}${field('Street', 'street', 'address-line1')}
${field('City', 'city', 'address-level2')}${field('Postcode', 'postcode', 'postal-code')}
<label for="delivery">Delivery</label><select id="delivery" name="delivery"><option>Standard</option><option>Express</option></select>
<label><input type="checkbox" name="terms" value="yes"> I accept the terms</label><button>Place order</button></form>`;

export function orderPage(name: string, items: Product[]): string {
  return `<h1>Thank you, ${escapeXml(name)}</h1><p>Your order of ${items.length} items is confirmed.</p>`;
}
