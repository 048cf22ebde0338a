// The shared page. It has no script, and its policy lets it load nothing.
import MarkdownIt from 'markdown-it'
import { embeddedLog } from '../../container/page.ts'
import { join } from '../../container/store.ts'
import type { SharedAttachment } from '../attachments.ts'
import { PLACEHOLDER } from '../secrets/found.ts'
import type { Labels } from './labels.ts'
import { STYLE } from './style.ts'
import type { Facts, TextItem, ToolItem } from './transcript.ts'
import { factsLine, type Writer } from './writer.ts'

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"

// Markup, links and images stay the text they were written as. No text of a log goes into an attribute.
const markdown = new MarkdownIt({ html: false, breaks: true }).disable([
  'image',
  'link',
  'autolink',
  'reference',
  'entity',
])
export const { escapeHtml } = markdown.utils
markdown.renderer.rules.fence = (tokens, at) => `<pre><code>${escapeHtml(tokens[at]?.content ?? '')}</code></pre>\n`
markdown.renderer.rules.th_open = () => '<th>'
markdown.renderer.rules.td_open = () => '<td>'

const marked = (html: string) =>
  html.replace(PLACEHOLDER, (name) => `<mark${name.startsWith('[masked') ? '' : ' class="path"'}>${name}</mark>`)
const plain = (text: string) => marked(escapeHtml(text))
const prose = (text: string) => `<div class="prose">${marked(markdown.render(text))}</div>`
const unformatted = (text: string) => `<div class="plain">${plain(text)}</div>`

function tool({ name, hint, arguments: values, output, isError }: ToolItem, labels: Labels) {
  const failed = isError ? `<span class="failed">${labels.failed}</span>` : ''
  const pre = (kind: string, text: string) => text && `<pre class="${kind}">\n${plain(text)}</pre>`
  const summary = `<summary><b>${plain(name)}</b> <code>${plain(hint)}</code> ${failed}</summary>`
  return `<details class="tool">${summary}${pre('arguments', values)}${pre('output', output)}</details>\n`
}

export class HtmlWriter implements Writer {
  readonly #labels: Labels
  #isInTurn = false
  #speaker?: string

  constructor(labels: Labels) {
    this.#labels = labels
  }

  head(facts: Facts) {
    const labels = this.#labels
    const theme = `<input id="theme" type="checkbox" title="${labels.theme}" aria-label="${labels.theme}">`
    const title = `<h1>${plain(facts.title || labels.untitled)}</h1><p>${plain(factsLine(facts, labels))}</p>`
    return `<div class="page">\n<header>${title}${theme}</header>\n<main>\n`
  }

  item(item: TextItem) {
    const labels = this.#labels
    switch (item.kind) {
      case 'turn': {
        const end = this.#endTurn()
        this.#isInTurn = true
        return `${end}<section id="turn-${item.turn}"><h2><a href="#turn-${item.turn}">${labels.turn(item.turn)}</a></h2>\n`
      }
      case 'tool':
        return this.#heading('assistant') + tool(item, labels)
      case 'assistant':
        return `${this.#heading('assistant')}<article>${prose(item.text)}</article>\n`
      case 'user':
      case 'failure':
        return `<article class="${item.kind}">${this.#heading(item.kind, true)}${unformatted(item.text)}</article>\n`
      default: {
        const body = item.kind === 'reasoning' || item.kind === 'summary' ? prose(item.text) : unformatted(item.text)
        const heading = item.kind === 'reasoning' ? this.#heading('assistant') : ''
        return `${heading}<details><summary><b>${labels[item.kind]}</b></summary>${body}</details>\n`
      }
    }
  }

  attachment({ name, image, attachment }: SharedAttachment): ReturnType<Writer['attachment']> {
    const caption = plain(attachment.name ?? this.#labels.attachment)
    const named = `data-attachment="${escapeHtml(name)}"`
    const fileName = escapeHtml(name.slice(name.lastIndexOf('/') + 1))
    const [open, source, close] = image
      ? [
          `<figure><img alt="${this.#labels.attachment}" ${named}`,
          `src="data:image/${image}`,
          `><figcaption>${caption}</figcaption></figure>\n`,
        ]
      : [
          `<figure><a download="${fileName}" ${named}`,
          'href="data:application/octet-stream',
          `>${caption}</a></figure>\n`,
        ]
    return { text: open + close, around: [`${open} ${source};base64,`, `"${close}`] }
  }

  foot() {
    const { madeWith, howToImport } = this.#labels
    const command = '<code>message-forge repair FILE --out DIR --cwd PATH</code>'
    return `${this.#endTurn()}</main>\n<footer><p>${madeWith} ${howToImport} ${command}</p></footer>\n</div>\n`
  }

  async wrap(facts: Facts, log: Blob): Promise<[string, Blob]> {
    const { language, untitled } = this.#labels
    const start = `<!doctype html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="Message Forge">
<meta name="robots" content="noindex">
<title>${escapeHtml(facts.title || untitled)}</title>
<style>${STYLE}</style>
</head>
<body>
`
    return [start, join([await embeddedLog(log), '</body>\n</html>\n'])]
  }

  #heading(speaker: 'user' | 'assistant' | 'failure', isRepeated = false) {
    const isNew = isRepeated || speaker !== this.#speaker
    this.#speaker = speaker
    return isNew ? `<h3>${this.#labels[speaker]}</h3>` : ''
  }

  #endTurn() {
    this.#speaker = undefined
    return this.#isInTurn ? '</section>\n' : ''
  }
}
