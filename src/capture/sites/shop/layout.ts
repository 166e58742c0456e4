const STYLE = `
*{box-sizing:border-box}body{margin:0;font:16px/1.45 system-ui,sans-serif;color:#22302c;background:#faf8f3}
header,footer{display:flex;gap:28px;align-items:center;padding:16px 48px;background:#22302c;color:#faf8f3}
header a,footer a{color:inherit;text-decoration:none}header>a{font-size:22px;font-weight:700}
nav{display:flex;gap:20px;flex:1}main{min-height:590px;padding:12px 48px 48px}a{color:#1f6650}
input,select,button{font:inherit;padding:7px 12px;border:1px solid #b9b4a6;border-radius:6px}
button{background:#1f6650;border-color:#1f6650;color:#fff}label{display:block;margin-top:12px}
form.card{max-width:440px}form.card input:not([type=checkbox]),form.card select{width:100%}form.card button{margin-top:18px}
.grid{display:grid;grid-template-columns:repeat(auto-fill,minmax(250px,1fr));gap:18px;padding:0;list-style:none}
.grid li,.card{padding:16px;background:#fff;border:1px solid #e4dfd1;border-radius:10px}
.grid li::before{content:"";display:block;height:84px;border-radius:6px;background:hsl(var(--hue) 32% 80%)}
.grid h2{margin:10px 0 0;font-size:18px}.grid p{margin:6px 0}td,th{padding:6px 24px 6px 0;text-align:left}
[role=alert]{padding:14px;border-radius:8px;background:#fbe4df;color:#8a2410}`;

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"]/g, (char) => `&#${char.charCodeAt(0)};`);
}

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
