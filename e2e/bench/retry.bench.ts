// From Retry to the model request, beside DSH's own Branch followed by a prompt: through the Host, and by clicks.
import assert from 'node:assert'
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { chromium } from '@playwright/test'
import { pathOf } from '../../workers/engine/format/location.ts'
import { makeRng } from '../support/corpus/random.ts'
import { bytesOf } from '../support/corpus/storage.ts'
import { newV4Session } from '../support/corpus/v4-writer.ts'
import { callHost, Chat } from '../dsh-tab/chat.ts'
import { launchOptions } from '../support/rig/browser.ts'
import { Dsh } from '../support/rig/dsh.ts'
import { startModelServer } from '../support/rig/model-server.ts'
import { interleave, printTable, type Row, SEED } from './measure.ts'

const model = await startModelServer()
const dsh = new Dsh(model)

function writeSession(turns: number) {
  const writer = newV4Session(makeRng(`retry/${SEED}/${turns}`))
  writer.header.cwd = dsh.workspace
  for (let turn = 0; turn < turns; turn++) writer.turn({ calls: turn % 4 ? [] : [1] })
  const path = join(dsh.sessionsFolder, ...pathOf(writer.header))
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, bytesOf({ version: 4, header: writer.header, events: writer.events }))
  const previousEnd = writer.events.filter(({ type }) => type === 'turn/end').at(-2).seq
  return { sessionId: writer.header.id, turns, previousEnd, title: `${turns} turns` }
}

/** Milliseconds from the start of `act` to the model's request. Then DSH is left to settle. */
async function toRequest(act: () => Promise<unknown>) {
  const seen = model.requests.length
  const request = () => model.requests.slice(seen).find(({ kind }) => kind === 'chat')
  const start = performance.now()
  await act()
  while (!request() || (await dsh.sessions()).some(({ running }) => running)) {
    assert(performance.now() - start < 120_000, 'The turn did not finish.')
    await sleep(100)
  }
  await sleep(400)
  return request().receivedAt - start
}

const throughHost = ({ sessionId, turns, previousEnd }) => ({
  ours: () => toRequest(() => callHost(dsh, 'turn.retry', { sessionId, turn: turns })),
  peer: () =>
    toRequest(async () =>
      dsh.send((await dsh.call('session.fork', { sessionId, atSeq: previousEnd })).sessionId, 'Again'),
    ),
})

function byClicks(chat: Chat, { sessionId, title }) {
  async function from(button, act) {
    // A retry archives the original and takes its title along, so it comes back under a new one.
    await callHost(dsh, 'attempts.visit', { sessionId })
    const name = `${title} ${performance.now().toFixed()}`
    await dsh.call('session.rename', { sessionId, title: name })
    // DSH shows a few more of the older sessions at each click.
    const more = chat.page.getByRole('button', { name: /^Show \d+ more/ })
    await chat.page.getByRole('treeitem').nth(1).waitFor()
    for (await sleep(300); await more.count(); await sleep(300)) await more.click()
    await chat.open(name)
    await button.hover()
    return toRequest(async () => {
      await chat.page.mouse.down()
      await chat.page.mouse.up()
      await act?.(name)
    })
  }
  return {
    ours: () => from(chat.button('Retry').last()),
    peer: () =>
      from(chat.button('Branch into a new conversation').nth(-2), async (name) => {
        await chat.page.waitForFunction(
          (old) => document.querySelector('[role=treeitem][aria-selected=true]')?.textContent.includes(`${old} (`),
          name,
        )
        await chat.composer.fill('Again')
        await chat.page.keyboard.press('Enter')
      }),
  }
}

const browser = await chromium.launch(launchOptions)
try {
  await dsh.installPlugin()
  const sessions = [writeSession(5), writeSession(1000)]
  await dsh.start()
  const rows: Row[] = []
  async function measure(name: string, contenders, rounds: number) {
    await contenders.ours()
    await contenders.peer()
    rows.push({ name, ...(await interleave(contenders, rounds)), target: { ratio: 1 } })
  }
  for (const session of sessions)
    await measure(`${session.title}, through the Host`, throughHost(session), session.turns > 5 ? 3 : 7)

  await dsh.restart()
  const chat = new Chat(await browser.newPage({ locale: 'en-US', viewport: { width: 1280, height: 2400 } }))
  await chat.enter(dsh)
  for (const session of sessions) await measure(`${session.title}, by clicks`, byClicks(chat, session), 3)
  printTable(`Retry to the model request (seed ${SEED})`, rows, 'Branch and prompt')
} finally {
  await browser.close()
  await dsh[Symbol.asyncDispose]()
  await model.close()
}
