import { readAsset } from '../../../system/paths.js';

const STYLE = readAsset('shop/style.css');

/** The icon is inline, and fields say how they autocomplete, since the browser would log either omission. */
export function layout(title: string, main: string, signedIn: boolean): string {
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<title>${title} | Fernhill Supply</title><link rel="icon" href="data:,"><style>${STYLE}</style></head>
<body><header><a href="/">Fernhill Supply</a>
<nav aria-label="Main"><a href="/products">Products</a><a href="/cart">Cart</a><a href="/help">Help</a></nav>
<form role="search" action="/products"><input type="search" name="q" aria-label="Search" autocomplete="off"></form>
<a href="${signedIn ? '/account">Account' : '/login">Sign in'}</a></header>
<main>${main}</main>
<footer><span>Fernhill Supply is a made-up shop.</span><a href="/help">Delivery and returns</a></footer>
</body></html>`;
}

export function field(label: string, name: string, autocomplete: string, type = 'text'): string {
  return `<label for="${name}">${label}</label><input id="${name}" name="${name}" type="${type}" autocomplete="${autocomplete}">`;
}
