/** The shared page's look. All of it hangs on `.page`, so that the preview can use it inside the workbench. */
export const STYLE = `
.page {
  --surface: light-dark(#fff, #151517); --quiet-surface: light-dark(#f7f8fa, #1e1e20);
  --text: light-dark(#0f1115, #f3f4f6); --quiet: light-dark(#61666b, #adb2b8); --line: light-dark(#0000001a, #ffffff24);
  --accent: light-dark(#2f62d0, #82aefe); --accent-fill: light-dark(#edf3fe, #222b3b);
  --bad: light-dark(#c0262b, #ff8c8c); --bad-fill: light-dark(#fef1f1, #311e1f);
  --mono: ui-monospace, 'SF Mono', 'Cascadia Code', Menlo, Consolas, monospace;
  padding: 40px max(18px, 50% - 390px); background: var(--surface); color: var(--text); overflow-wrap: anywhere;
  font: 15px/1.65 -apple-system, BlinkMacSystemFont, 'Segoe UI', Inter, 'PingFang SC', 'Microsoft YaHei', system-ui, sans-serif;
}
html { color-scheme: light dark; background: light-dark(#fff, #151517) }
html:has(#theme:checked) { color-scheme: dark }
@media (prefers-color-scheme: dark) { html:has(#theme:checked) { color-scheme: light } }
body, .page * { box-sizing: border-box; margin: 0 }
.page header { position: relative; padding-right: 44px }
.page h1 { font-size: 26px; line-height: 1.25; letter-spacing: -.02em }
.page header p, .page footer { margin-top: 6px; color: var(--quiet); font-size: 13px }
.page footer { margin-top: 48px; padding-top: 16px; border-top: 1px solid var(--line) }
#theme { position: absolute; top: 6px; right: 2px; width: 22px; height: 22px; border: 2px solid var(--quiet); border-radius: 50%;
  appearance: none; background: linear-gradient(90deg, var(--quiet) 50%, transparent 50%); cursor: pointer }
.page section { content-visibility: auto; contain-intrinsic-size: auto 700px; padding: 0 3px 3px; margin: 0 -3px }
.page section > h2 { display: flex; gap: 12px; align-items: center; margin: 32px 0 12px; color: var(--quiet); font-size: 12px; font-weight: 500; break-after: avoid }
.page section > h2::after { content: ''; flex: 1; border-top: 1px solid var(--line) }
.page a { color: inherit; text-decoration: none }
.page .prose a, .page .target { color: var(--accent) }
.page .prose a { text-decoration: underline; text-underline-offset: 2px }
.page .target, .page .language { color: var(--quiet); font-size: .85em }
.page .language { display: block; margin-bottom: 4px }
.page .subagent { margin-top: 48px; font-size: 20px }
.page article { margin: 14px 0 }
.page section > h3 { margin-top: 18px }
.page section > h3 + article { margin-top: 2px }
.page :is(article, section) > h3 { color: var(--quiet); font-size: 12px; font-weight: 600; break-after: avoid }
.page .user { padding: 10px 16px 12px; border-radius: 14px; background: var(--accent-fill) }
.page .user > h3 { color: var(--accent) }
.page .plain { white-space: pre-wrap }
.page .failure { padding: 10px 16px; border-radius: 10px; background: var(--bad-fill) }
.page .failure > h3, .page .failed { color: var(--bad) }
.page details { margin: 6px 0; border: 1px solid var(--line); border-radius: 10px; font-size: 13.5px }
.page summary { display: flex; gap: 8px; align-items: center; padding: 6px 12px; border-radius: 10px; color: var(--quiet); cursor: pointer; white-space: nowrap; break-after: avoid }
.page summary::-webkit-details-marker { display: none }
.page summary::before { content: ''; flex: none; width: 6px; height: 6px; margin-right: 3px; border: solid; border-width: 1.5px 1.5px 0 0; rotate: 45deg }
.page [open] > summary::before { rotate: 135deg }
.page summary:hover { background: var(--quiet-surface) }
.page summary b { flex: none; max-width: 60%; overflow: hidden; text-overflow: ellipsis; font-weight: 500 }
.page .tool summary b { color: var(--text); font-weight: 600 }
.page summary code { flex: 1; overflow: hidden; text-overflow: ellipsis }
.page details > :not(summary) { padding: 10px 14px; border-top: 1px solid var(--line) }
.page .tool > .arguments { background: var(--quiet-surface) }
.page .tool > .file { padding-block: 5px; background: var(--quiet-surface); color: var(--quiet); font: 12px/1.6 var(--mono) }
.page .tool > .terminal { background: light-dark(#1b1b1c, #0c0c0d); color: #e9ecf2 }
.page .terminal b::before { content: '$ '; color: #5fd68b }
.page .terminal mark.path { background: #ffffff29 }
.page .tool i { color: var(--quiet); font-style: normal }
.page .terminal i { color: #adb2b8 }
.page .diff :is(ins, del) { display: block; margin: 0 -14px; padding: 0 14px; text-decoration: none }
.page .diff ins { background: light-dark(#e6f4e7, #1f3124) }
.page .diff del { background: light-dark(#fce6e2, #3c1f1b) }
.page .code { display: flex; gap: 14px }
.page .code pre { white-space: pre }
.page .numbers { flex: none; color: var(--quiet); text-align: right; user-select: none }
.page .tool > :last-child { border-radius: 0 0 10px 10px }
.page details > :is(pre, .plain, .code) { max-height: 32em; overflow: auto }
.page pre, .page code { font: 12.5px/1.6 var(--mono); white-space: pre-wrap }
.page summary code { white-space: nowrap }
.page .prose > * + *, .page .prose li > * + * { margin-top: 10px }
.page .prose :is(h1, h2, h3, h4, h5, h6) { font-size: 1.05em; letter-spacing: 0 }
.page .prose :is(ul, ol) { padding-left: 24px }
.page .prose pre { padding: 10px 14px; border: 1px solid var(--line); border-radius: 10px; background: var(--quiet-surface) }
.page :is(.prose, footer) :not(pre) > code { padding: 1px 5px; border-radius: 5px; background: light-dark(#0000000f, #ffffff1a) }
.page blockquote { padding-left: 14px; border-left: 3px solid var(--line); color: var(--quiet) }
.page hr { border: 0; border-top: 1px solid var(--line) }
.page table { width: 100%; border-collapse: collapse; font-size: 14px }
.page :is(th, td) { padding: 6px 14px 6px 0; border-bottom: 1px solid var(--line); text-align: left; overflow-wrap: break-word }
.page mark { padding: 1px 3px; border-radius: 4px; background: light-dark(#fdeecb, #40341a); color: light-dark(#7a4600, #f5c876) }
.page mark.path { background: light-dark(#0000000f, #ffffff1f); color: inherit }
.page figure { margin: 10px 0; color: var(--quiet); font-size: 12px; break-inside: avoid }
.page figure a { color: var(--accent); font-size: 14px; text-decoration: underline }
.page img { display: block; max-width: 100%; max-height: 480px; border: 1px solid var(--line); border-radius: 10px }
@media (width < 560px) { .page { padding-top: 24px } .page h1 { font-size: 21px } }
@page { margin: 16mm }
@media print {
  html, html:has(#theme:checked) { color-scheme: light }
  .page { padding: 0; font-size: 11pt; print-color-adjust: exact }
  #theme, .page summary::before { display: none }
  .page section { content-visibility: visible }
  .page details::details-content { content-visibility: visible }
  .page details > :is(pre, .plain, .code) { max-height: none }
  .page .numbers { display: none }
  .page .code pre { white-space: pre-wrap }
}
`
