export const STYLE = `
:root{color-scheme:light dark;--ink:#1f2328;--soft:#59636e;--paper:#fff;--line:#d8dee4;--link:#0550ae}
@media(prefers-color-scheme:dark){:root{--ink:#e6edf3;--soft:#9aa4af;--paper:#0d1117;--line:#30363d;--link:#79c0ff}}
body{max-width:1200px;margin:0 auto;padding:16px 24px 64px;font:15px/1.5 system-ui,sans-serif;color:var(--ink);background:var(--paper)}
a{color:var(--link)}h2{margin-top:36px;border-bottom:1px solid var(--line)}:focus-visible{outline:2px solid var(--link);outline-offset:2px}
svg,img{max-width:100%;height:auto}summary{cursor:pointer}code,pre{font:12.5px/1.45 ui-monospace,monospace;overflow-wrap:anywhere}
.scroll{overflow-x:auto;margin:12px 0}table{border-collapse:collapse;font-size:13.5px}
th,td{padding:4px 9px;border-bottom:1px solid var(--line);text-align:left}.number{text-align:right;font-variant-numeric:tabular-nums}
td.number,td:first-child,td:nth-child(2){white-space:nowrap}td code{white-space:normal}
select,button{font:inherit;padding:4px 8px;max-width:100%}label{font-weight:600}
.pair{display:grid;grid-template-columns:repeat(2,minmax(0,1fr));gap:20px;margin-top:12px}
.step{border-top:1px solid var(--line);content-visibility:auto;contain-intrinsic-size:auto 400px}.step h3{font-size:14px;overflow-wrap:anywhere}
.call{margin-bottom:14px}.cost{margin:2px 0 6px;color:var(--soft);font-size:13px}
.part{margin:3px 0;padding:4px 8px;border-left:4px solid var(--hue);background:color-mix(in srgb,var(--hue) 13%,transparent)}
.part pre{margin:0;max-height:380px;overflow:auto;white-space:pre-wrap}.tag{display:block;font-size:11px;font-weight:600;color:var(--soft)}
.chunk{display:block;content-visibility:auto;contain-intrinsic-size:auto 3000px}
.snapshot{--hue:#0072b2}.console{--hue:#d55e00}.code{--hue:#cc79a7}.header{--hue:#009e73}.tabs{--hue:#e69f00}.image{--hue:#56b4e9}.other{--hue:#8b949e}`;
