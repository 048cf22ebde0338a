// The shared page. It has no script, and its policy lets it load nothing.
import type { CallPart } from '../../api/call-view.ts'
import { type CodeLine, textOfLines } from '../../api/code-lines.ts'
import { PLACEHOLDER } from '../../api/share.ts'
import { embeddedLog } from '../../container/page.ts'
import { join } from '../../container/store.ts'
import type { SharedAttachment } from '../attachments.ts'
import type { Labels } from './labels.ts'
import { escapeHtml, renderProse } from './prose.ts'
import { STYLE } from './style.ts'
import type { Facts, TextItem, ToolItem } from './transcript.ts'
import { factsLine, listed, type Writer } from './writer.ts'

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:; base-uri 'none'; form-action 'none'"

const marked = (html: string) =>
  html.replace(PLACEHOLDER, (name) => `<mark${name.startsWith('[masked') ? '' : ' class="path"'}>${name}</mark>`)
const plain = (text: string) => marked(escapeHtml(text))
const prose = (text: string) => `<div class="prose">${marked(renderProse(text))}</div>`
const unformatted = (text: string) => `<div class="plain">${plain(text)}</div>`

const pre = (kind: string, html: string) => `<pre class="${kind}">\n${html}</pre>`
const TAGS = { added: 'ins', removed: 'del', note: 'i' }

function diff(lines: CodeLine[]) {
  const html = lines.map((line, at) => {
    const [text, tag] = [`${plain(textOfLines({ kind: 'diff', lines: [line] }))}\n`, line.role && TAGS[line.role]]
    if (!tag) return text
    // Neighbours of one role share an element, which keeps a large page light.
    const [opens, closes] = [lines[at - 1], lines[at + 1]].map((other) => other?.role !== line.role)
    return `${opens ? `<${tag}>` : ''}${text}${closes ? `</${tag}>` : ''}`
  })
  return pre('diff', html.join(''))
}

function callPart(part: CallPart) {
  switch (part.kind) {
    case 'terminal': {
      const title = part.title && `<i># ${plain(part.title)}</i>\n`
      return pre('terminal', `${title}<b>${plain(part.command)}</b>\n${plain(part.output)}`)
    }
    case 'diff':
      return `<div class="file">${plain(part.path)}</div>${diff(part.lines)}`
    case 'code': {
      const numbers = `<pre class="numbers" aria-hidden="true">\n${part.lines.map(({ number }) => number).join('\n')}</pre>`
      return `<div class="file">${plain(part.path)}</div><div class="code">${numbers}${pre('lines', plain(textOfLines(part)))}</div>`
    }
    case 'fields':
      return pre('arguments', plain(listed(part.fields)))
    case 'output':
      return pre('output', plain(part.text))
  }
}

function tool({ name, hint, blocks, isError }: ToolItem, labels: Labels) {
  const failed = isError ? `<span class="failed">${labels.failed}</span>` : ''
  const summary = `<summary><b>${plain(name)}</b> <code>${plain(hint)}</code> ${failed}</summary>`
  return `<details class="tool">${summary}${blocks.map(callPart).join('')}</details>\n`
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
      case 'subagent': {
        const end = this.#endTurn()
        this.#isInTurn = false
        return `${end}<h2 class="subagent">${labels.subagent(item.number)}</h2>\n`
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

  attachment({ name, image, text, attachment }: SharedAttachment): ReturnType<Writer['attachment']> {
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
          `>${caption}</a></figure>\n<details><summary><b>${caption}</b></summary><pre>\n${plain(text)}</pre></details>\n`,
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
