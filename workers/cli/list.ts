import { parseArgs } from 'node:util'
import { conversationsOf } from './attempts.ts'
import { EXIT, printJson, printStyled, styled } from './output.ts'
import { detailsOf, readSessions, recordOf, titleOf } from './sessions.ts'

export async function run(args: string[]) {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: { json: { type: 'boolean' } } })
  const { sessions, isRefused } = await readSessions(positionals, { mostHits: 0 })
  const conversations = conversationsOf(sessions)
  if (values.json) {
    const records = conversations.flatMap(([first, ...others]) => [
      recordOf(first),
      ...others.map((other) => ({ ...recordOf(other), attemptOf: first.facts.sessionId })),
    ])
    printJson(records)
  } else if (conversations.length) {
    printStyled(
      conversations.flatMap(([first, ...others]) => [
        styled(titleOf(first), 'bold'),
        styled(`  ${detailsOf(first)}`, 'dim'),
        ...others.map((other) => styled(`  ${detailsOf(other)}  another attempt`, 'dim')),
      ]),
    )
  } else if (!isRefused) console.error('There is no session.')
  return isRefused ? EXIT.refused : EXIT.ok
}
