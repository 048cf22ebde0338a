import { existsSync } from 'node:fs'
import { parseArgs } from 'node:util'
import { type Hit, splitterOf } from '../engine/api/session-search.ts'
import { foldHits } from '../engine/search/hits.ts'
import { parseQuery } from '../engine/search/query.ts'
import { conversationsOf } from './attempts.ts'
import { EXIT, printError, printJson, printStyled, styled, UsageError } from './output.ts'
import type { Session } from './search-files.ts'
import { detailsOf, readSessions, recordOf, titleOf } from './sessions.ts'

const SHOWN_HITS = 5
const OPTIONS = { json: { type: 'boolean' }, all: { type: 'boolean', short: 'a' } } as const

interface Conversation {
  first: Session
  hits: (Hit & { session: Session })[]
}

const jsonOf = ({ first, hits }: Conversation) => ({
  ...recordOf(first),
  hits: hits.map(({ session, kind, label, turn, seq, time, text }) => ({
    ...{ sessionId: session.facts.sessionId, path: session.path, turn, seq },
    ...{ role: kind, ...(kind === 'tool' && { tool: label }), time: new Date(time).toJSON(), text },
  })),
})

function linesOf({ first, hits }: Conversation, piecesOf: (text: string) => string[], most: number) {
  const marked = (text: string) => piecesOf(text).map((piece, at) => styled(piece, at % 2 ? 'found' : undefined))
  const lines = hits
    .slice(0, most)
    .flatMap(({ session, turn, kind, label, text }, at) => [
      ...(session === (hits[at - 1]?.session ?? first)
        ? []
        : [styled(`  ${detailsOf(session)}  another attempt`, 'dim')]),
      styled(`    turn ${turn}, ${kind === 'tool' ? label : kind}: `, 'dim') + marked(text).join(''),
    ])
  return [
    styled(titleOf(first), 'bold'),
    styled(`  ${detailsOf(first)}`, 'dim'),
    styled(`  ${first.path}`, 'dim'),
    ...lines,
    ...(hits.length > most ? [styled('    and more, which --all shows', 'dim')] : []),
  ]
}

export async function run(args: string[]) {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: OPTIONS })
  const [text, ...paths] = positionals
  if (!text?.replaceAll('"', '').trim()) throw new UsageError('Give the text to search for.')
  const query = parseQuery(text)
  if ('badDate' in query)
    throw new UsageError(`"${query.badDate}" is no date. Write a day as 2026-09-01, or as 7d for a week ago.`)

  const most = values.all || values.json ? Infinity : SHOWN_HITS
  const { sessions, isRefused } = await readSessions(paths, { text, mostHits: most + 1 })
  if (isRefused && paths.some((path) => /^\p{L}+$/u.test(path) && !existsSync(path)))
    printError('To search for several words, put quotes around all of them.')
  const conversations = conversationsOf(sessions).map((attempts) => ({
    first: attempts[0],
    hits: foldHits(attempts.map((session) => session.hits.map((hit) => ({ ...hit, session })))),
  }))
  const piecesOf = splitterOf(text)
  if (values.json) printJson(conversations.map(jsonOf))
  else if (conversations.length)
    printStyled(conversations.flatMap((each) => ['', ...linesOf(each, piecesOf, most)]).slice(1))
  else if (!isRefused) console.error('Nothing was found.')
  return isRefused ? EXIT.refused : conversations.length ? EXIT.ok : EXIT.notFound
}
