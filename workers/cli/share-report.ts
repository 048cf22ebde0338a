// What `share` says it has masked, and what --unmask takes from that. It names no value: the terminal may be shared too.
import { type Hit, SECRET_KINDS, type SharedFile, type ShareOptions } from '../engine/api/share.ts'
import { UsageError } from './output.ts'

const FIRST_HITS = 20
const LEAD_CHARS = 36

export function valuesToUnmask(names: string[], hits: Hit[]) {
  return names.flatMap((name, at) => {
    const named = hits.filter(({ value, kind, placeholder, isSure }) =>
      [value, kind, placeholder, placeholder.slice(1, -1), !isSure && 'doubtful'].includes(name),
    )
    if (named.length || [...SECRET_KINDS, 'doubtful'].includes(name)) return named.map(({ value }) => value)
    throw new UsageError(`Entry ${at + 1} of --unmask is no placeholder, kind or value that this share masks.`)
  })
}

function lineOf({ placeholder, rule, count, spreads, contexts: [first] }: Hit) {
  const facts = [
    rule,
    first?.turn ? `turn ${first.turn}` : '',
    count === 1 ? '1 place' : `${count} places`,
    spreads ? '' : 'only where found',
  ]
  const lead = first?.before.slice(-LEAD_CHARS).replace(/\s+/g, ' ').trimStart() ?? ''
  return `  ${lead}${placeholder}  (${facts.filter(Boolean).join(', ')})`
}

function group(title: string, hits: Hit[], isWhole: boolean) {
  const listed = isWhole ? hits : hits.slice(0, FIRST_HITS)
  const more = hits.length - listed.length
  return hits.length
    ? [`${title}: ${hits.length}`, ...listed.map(lineOf), ...(more ? [`  and ${more} more, which --list shows`] : [])]
    : []
}

export function describeShare(shared: SharedFile, { terms, unmasked }: ShareOptions, isWhole = false) {
  const { hits, turns, subagents, withheldAttachments } = shared
  const readable = new Set(unmasked.filter((value) => !terms.includes(value)))
  const masked = hits.filter(({ count, value }) => count && !readable.has(value))
  const missed = terms.flatMap((term, at) => (hits.some(({ value, count }) => value === term && !count) ? at + 1 : []))
  return [
    `Turns: ${turns}${subagents ? `. Subagent logs: ${subagents}` : ''}`,
    ...(masked.length ? [] : ['Nothing was masked.']),
    ...group(
      'Masked',
      masked.filter(({ isSure }) => isSure),
      isWhole,
    ),
    ...group(
      'Masked in doubt',
      masked.filter(({ isSure }) => !isSure),
      isWhole,
    ),
    ...(readable.size ? [`Left readable by --unmask: ${readable.size}`] : []),
    ...missed.map((number) => `Term ${number} of --mask is nowhere in the copy. Check its spelling.`),
    ...(withheldAttachments ? [`Attachments left out, as missing or not searchable: ${withheldAttachments}`] : []),
    'No rule finds every secret, and none reads what an image shows. Read the file before you send it.',
  ]
}
