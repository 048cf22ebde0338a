// Free up context: how much its default saves beside DSH's own pruning, and how long the proposal takes.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { editsOf, effectOf, isSafe } from '../../workers/engine/api/context.ts'
import { proposeCuts } from '../../workers/engine/context/cuts.ts'
import { pathOf } from '../../workers/engine/format/location.ts'
import { tokensOf } from '../../workers/engine/format/tokens.ts'
import { indexLog, LogView, startEngine } from '../../workers/engine/index.ts'
import { callHost } from '../dsh-tab/chat.ts'
import { newCodingSession } from '../support/corpus/coding-session.ts'
import { makeLargeLog } from '../support/corpus/large-log.ts'
import { makeRng } from '../support/corpus/random.ts'
import { bytesOf } from '../support/corpus/storage.ts'
import { current } from '../support/judge/dsh-packages.ts'
import { readEvents } from '../support/judge/judge.ts'
import { Dsh } from '../support/rig/dsh.ts'
import { startModelServer } from '../support/rig/model-server.ts'
import { serveApp } from '../support/rig/static-server.ts'
import { inNewBrowser, pick, timeInPage } from './in-browser.ts'
import { interleave, printTable, type Row, SEED, time } from './measure.ts'

const PROPOSED_MB = 6
const SESSIONS = 5

function codingSession(name: string, isLongEnough: (writer) => boolean, cwd?: string) {
  const writer = newCodingSession(makeRng(`${SEED}/${name}`))
  writer.header.cwd = cwd ?? writer.header.cwd
  while (!isLongEnough(writer)) writer.work()
  return { header: writer.header, bytes: bytesOf({ ...writer, version: 4 }) }
}

async function defaultCutsOf(bytes: Buffer) {
  const file = new Blob([bytes])
  const { value: index } = await indexLog(file)
  const cuts = (await proposeCuts(new LogView(file, index), index)).filter(({ reason }) => isSafe(reason))
  return { cuts, tokens: Object.values(index.summary.tokens).reduce((sum, each) => sum + each) }
}

/** What DSH's pruner takes off, with its default budgets. It spares no turn and no tool. */
function prunedTokensOf(bytes: Buffer) {
  const { ToolResultPruner, DEFAULTS } = current('dsh-compaction-tool-result-pruner')
  const pruner = Object.assign(Object.create(ToolResultPruner.prototype), { config: DEFAULTS })
  return readEvents(bytes)
    .events.filter(({ type }) => type === 'tool/result')
    .map(({ data }) => data.message.content)
    .reduce((sum, content) => sum + tokensOf(content) - tokensOf(pruner.pruneContent(content) ?? content), 0)
}

async function savingRow(name: string, make: (round: number) => { bytes: Buffer }): Promise<Row> {
  const [ours, peer] = [[], []]
  for (let round = 0; round < SESSIONS; round++) {
    const { bytes } = make(round)
    const { cuts, tokens } = await defaultCutsOf(bytes)
    ours.push(100 - (100 * effectOf(cuts).savedTokens) / tokens)
    peer.push(100 - (100 * prunedTokensOf(bytes)) / tokens)
  }
  return { name: `${name} (at worst ${Math.round(Math.max(...ours))}%)`, ours, peer, unit: '%', target: { under: 50 } }
}

await startEngine()
const savings = []
for (const turns of [10, 30])
  savings.push(
    await savingRow(`Coding, ${turns} turns`, (round) =>
      codingSession(`${turns}/${round}`, (writer) => writer.turnNumber === turns),
    ),
  )
savings.push(
  await savingRow('The large logs of other benchmarks, 3 MiB', (round) =>
    makeLargeLog({ mb: 3, seed: `${SEED}/${round}`, profile: 'tools', shape: 'v4' }),
  ),
)
printTable(`The share of the context that is left, with the default ticks (seed ${SEED})`, savings, "DSH's pruner")

const model = await startModelServer()
const dsh = new Dsh(model)
const host = await serveApp()
try {
  await dsh.installPlugin()
  const isLarge = ({ events, turnNumber }) =>
    turnNumber % 5 === 0 && JSON.stringify(events).length >= PROPOSED_MB * 2 ** 20
  const { header, bytes } = codingSession('large', isLarge, dsh.workspace)
  const path = join(dsh.sessionsFolder, ...pathOf(header))
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, bytes)

  const file = new Blob([bytes])
  const { value: index } = await indexLog(file)
  const engine = await interleave({ ours: () => time(() => proposeCuts(new LogView(file, index), index)) })

  // It includes loading the code of all additions to the cards, and a worker that has never made a proposal.
  const inPage = () =>
    inNewBrowser(host.url, async (page) => {
      const shown = ['article[aria-posinset]', 'button[title^="Saves "]']
      const [cards, amount] = await timeInPage(page, 'change', shown, () => pick(page, path))
      return amount - cards
    })
  const browser = await interleave({ ours: inPage }, 3)

  await dsh.start()
  const sessionId = header.id
  await dsh.events(sessionId, 1)
  await callHost(dsh, 'turns.describe', { sessionId })
  const meter = await interleave({ ours: () => time(() => callHost(dsh, 'edits.freeableTokens', { sessionId })) })
  const edits = editsOf((await defaultCutsOf(bytes)).cuts)
  const request = { sessionId, edits, scrubs: [], asBranch: false, freesContext: true }
  const apply = await time(async () => {
    const { value } = await callHost(dsh, 'edits.apply', request)
    if (value.sessionId !== sessionId) throw new Error('The default did not apply in place.')
  })
  printTable(`A coding session of ${PROPOSED_MB} MiB`, [
    { name: 'The proposal, from the file and its index', ...engine, target: { under: 200 } },
    { name: 'From the first cards to the amount on the button', ...browser, target: { under: 200 } },
    { name: 'The amount beside the meter, asked of the Host', ...meter, target: { under: 200 } },
    { name: `Apply ${edits.length} cuts in place`, ours: [apply] },
  ])
} finally {
  await host.close()
  await dsh[Symbol.asyncDispose]()
  await model.close()
}
