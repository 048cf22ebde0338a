// A reply's Markdown as HTML. It hides no text of the reply, adds no markup of the reply's, and loads nothing.
import MarkdownIt from 'markdown-it'

const WEB_ADDRESS = /^https?:\/\/[^\s[\]]+$/
const PLAIN_LINE = /^[\p{L}][^\n*_`[\\|~]*(?:\\\w[^\n*_`[\\|~]*)*$/u

function makeRenderer(...disabled: string[]) {
  const markdown = new MarkdownIt({ html: false, breaks: true }).disable([
    'image',
    'autolink',
    'reference',
    'entity',
    ...disabled,
  ])
  const { escapeHtml } = markdown.utils
  const { rules } = markdown.renderer
  let [target, title] = ['', '']
  markdown.normalizeLink = (address) => address
  // A web address, or a path. Anything else stays the text that it was written as.
  markdown.validateLink = (address) => WEB_ADDRESS.test(address) || /^(?!\/\/|[a-z]{2,}:(?!\d))/i.test(address)
  rules.link_open = (tokens, at) => {
    ;[target = '', title = ''] = ['href', 'title'].map((name) => String(tokens[at]?.attrGet(name) ?? ''))
    return WEB_ADDRESS.test(target) ? `<a href="${escapeHtml(target)}" rel="noreferrer nofollow">` : ''
  }
  // The target stands beside the link, so that neither the sender nor the reader can miss it.
  rules.link_close = (tokens, at) => {
    const said = [tokens[at - 1]?.content === target ? '' : target, title].filter(Boolean).join(' ')
    return (WEB_ADDRESS.test(target) ? '</a>' : '') + (said && ` <span class="target">(${escapeHtml(said)})</span>`)
  }
  rules.fence = (tokens, at) => {
    const { info = '', content = '' } = tokens[at] ?? {}
    return `<pre>${info && `<span class="language">${escapeHtml(info)}</span>`}<code>${escapeHtml(content)}</code></pre>\n`
  }
  rules.th_open = () => '<th>'
  rules.td_open = () => '<td>'
  return markdown
}

const [withTables, withoutTables] = [makeRenderer(), makeRenderer('table')]
export const { escapeHtml } = withTables.utils

/** A table drops the cells of a row that has more than its heading. */
function hasLongRow(text: string) {
  const cellsIn = (row: string) => row.replace(/^[\s>]*\||\|\s*$/g, '').split(/(?<!\\)\|/).length
  return text.split(/\n\s*\n/).some((block) => {
    const rows = block.split('\n')
    const rule = rows.findIndex((row) => /^[\s>|:-]+$/.test(row) && row.includes('|'))
    return rule >= 0 && rows.slice(rule).some((row) => cellsIn(row) > cellsIn(rows[rule] ?? ''))
  })
}

export function renderProse(text: string) {
  if (PLAIN_LINE.test(text)) return `<p>${escapeHtml(text)}</p>\n`
  return (text.includes('|') && hasLongRow(text) ? withoutTables : withTables).render(text)
}
