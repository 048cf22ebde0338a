// Markdown for an issue or a chat. Text from the log can neither leave its block, nor add markup, links or images.
import MarkdownIt from 'markdown-it'
import type { CallPart } from '../../api/call-view.ts'
import { textOfLines } from '../../api/code-lines.ts'
import type { SharedAttachment } from '../attachments.ts'
import type { Labels } from './labels.ts'
import { escapeHtml } from './prose.ts'
import type { Facts, TextItem } from './transcript.ts'
import { factsLine, listed, type Writer } from './writer.ts'

/** As permissive as any renderer, to see what one could make of a text. */
const parser = new MarkdownIt({ html: true })
parser.validateLink = () => true
const MAY_BE_ACTIVE = /<|\]\s*[(:]|```|~~~/
const CODE_TOKENS = new Set(['fence', 'code_block'])
const ACTIVE_TOKENS = /^(html_|image$|link_open$)/

function fenced(text: string, language = '') {
  const longest = (text.match(/`{3,}/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}${language}\n${text.replace(/\n$/, '')}\n${fence}`
}

const escaped = (text: string) => text.replace(/[\\`]|~(?=~)|\](?=\s*[(:])/g, '\\$&').replaceAll('<', '&lt;')
const oneLine = (text: string) => escaped(text.replace(/\s+/g, ' '))

/** With its first line indented, a text would go on inside a list of the message before, and read differently. */
function inert(indented: string) {
  const text = indented.trim()
  const environment: Parameters<typeof parser.parse>[1] = {}
  const tokens = parser.parse(text, environment).flatMap((token) => [token, ...(token.children ?? [])])
  const isActive = tokens.some(({ type, level }) => ACTIVE_TOKENS.test(type) || (type === 'fence' && level === 0))
  return isActive || environment.references ? escaped(text) : text
}

/** Keeps a message's formatting and its code blocks, each of which is closed. */
function prose(written: string) {
  if (!MAY_BE_ACTIVE.test(written)) return written
  const lines = written.split(/\r\n?|\n/)
  const blocks: string[] = []
  let at = 0
  for (const { type, level, map, content, info } of parser.parse(written, {})) {
    if (!CODE_TOKENS.has(type) || level > 0 || !map) continue
    blocks.push(inert(lines.slice(at, map[0]).join('\n')), fenced(content, /^[\w+#-]*/.exec(info)?.[0]))
    at = map[1]
  }
  return [...blocks, inert(lines.slice(at).join('\n'))].filter(Boolean).join('\n\n')
}

const folded = (summary: string, ...blocks: string[]) =>
  `<details><summary>${summary}</summary>\n\n${blocks.join('\n\n')}\n\n</details>\n\n`
const inSummary = (text: string) => escapeHtml(text.replace(/\s+/g, ' '))

/** A prompt is no Markdown: `__init__.py` and `2*3*4` would lose their signs. */
function asTyped(text: string) {
  const tokens = /[*_~\\]/.test(text) ? parser.parse(text, {}).flatMap(({ children }) => children ?? []) : []
  const losesSigns = /\\[^\w\s]/.test(text) || tokens.some(({ type }) => /^(?:em|strong|s)_open$/.test(type))
  return losesSigns ? fenced(text) : prose(text)
}

function callPart(part: CallPart) {
  switch (part.kind) {
    case 'terminal':
      return fenced(`${part.title && `# ${part.title}\n`}$ ${part.command}\n${part.output}`, 'console')
    case 'diff':
    case 'code': {
      const language = part.kind === 'diff' ? 'diff' : /(?<=\.)\w+$/.exec(part.path)?.[0]
      return `<code>${escaped(inSummary(part.path)).replace(/[*_]/g, '\\$&')}</code>\n\n${fenced(textOfLines(part), language)}`
    }
    case 'fields':
      return fenced(listed(part.fields))
    case 'output':
      return fenced(part.text)
  }
}

export class MarkdownWriter implements Writer {
  readonly #labels: Labels
  #speaker?: string

  constructor(labels: Labels) {
    this.#labels = labels
  }

  head(facts: Facts) {
    return `# ${oneLine(facts.title || this.#labels.untitled)}\n\n${oneLine(factsLine(facts, this.#labels))}\n\n`
  }

  item(item: TextItem) {
    const labels = this.#labels
    switch (item.kind) {
      case 'turn':
        this.#speaker = undefined
        return `## ${labels.turn(item.turn)}\n\n`
      case 'subagent':
      case 'tools':
      case 'records':
        return ''
      case 'tool': {
        const summary = `<b>${inSummary(item.name)}</b> <code>${inSummary(item.hint)}</code>${item.isError ? ` ${labels.failed}` : ''}`
        return this.#heading('assistant') + folded(summary, ...item.blocks.map(callPart))
      }
      case 'user':
        return `${this.#heading(item.kind)}${asTyped(item.text)}\n\n`
      case 'assistant':
        return `${this.#heading(item.kind)}${prose(item.text)}\n\n`
      case 'failure':
        return `**${labels.failure}:** ${oneLine(item.text)}\n\n`
      case 'reasoning':
        return this.#heading('assistant') + folded(labels.reasoning, prose(item.text))
      default:
        return folded(labels[item.kind], fenced(item.text))
    }
  }

  attachment({ attachment: { name } }: SharedAttachment) {
    return { text: `*${this.#labels.attachment}*${name ? `: ${oneLine(name)}` : ''}\n\n` }
  }

  foot() {
    return `---\n\n${this.#labels.madeWith}\n`
  }

  #heading(speaker: 'user' | 'assistant') {
    const isNew = speaker !== this.#speaker
    this.#speaker = speaker
    return isNew ? `### ${this.#labels[speaker]}\n\n` : ''
  }
}
