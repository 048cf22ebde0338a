// Sharing a large log, by the command and in the workbench, beside DSH's load of the same log.
import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { conversation } from '../app/conversation.ts'
import { makeRng } from '../support/corpus/random.ts'
import { bytesOf } from '../support/corpus/storage.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { timeDshLoad } from './dsh-load.ts'
import { peakRssMiB } from './in-browser.ts'
import { LARGE_MB, largeLog } from './large-logs.ts'
import { interleave, printTable, SEED, time } from './measure.ts'
import { commandRows, inWorkbench, timeCommand } from './timed-run.ts'

const TOKENS = 20_000

using scratch = scratchFolder('share')

function share(path: string, format = 'html') {
  const out = join(scratch.path, `shared.${format}`)
  rmSync(out, { force: true })
  return timeCommand(['share', path, '--out', out])
}

const inBrowser = (path: string) =>
  inWorkbench(async (page) => {
    await page.locator('input[type=file]').setInputFiles(path)
    await page.locator('article[aria-posinset]').first().waitFor()
    const download = page.getByRole('button', { name: 'Download', exact: true })
    const untilReviewed = (action: () => Promise<void>) =>
      time(() =>
        action().then(() =>
          page
            .locator('[aria-busy=false]')
            .and(page.getByLabel('Preview', { exact: true }))
            .waitFor(),
        ),
      )
    const review = await untilReviewed(() => page.getByRole('link', { name: 'Share' }).click())
    const change = await untilReviewed(() => page.getByLabel('Reasoning').uncheck())
    const file = await time(() => Promise.all([page.waitForEvent('download'), download.click()]))
    return { review, change, file, mib: await peakRssMiB(page) }
  })

const small = largeLog({ mb: 5, profile: 'tools' })
const [smallTime, ...smallRest] = commandRows(
  'Command, page',
  (await interleave({ page: () => share(small.path) }, 3)).page,
)
printTable(`Share ${small.title}`, [{ ...smallTime, target: { under: 500 } }, ...smallRest])

const rng = makeRng(`tokens/${SEED}`)
const line = () => `${'a line of a log '.repeat(9)}api_key=sk-${rng.bytes(30).toString('base64url')}`
const calls = Array.from({ length: 100 }, () => [
  'bash',
  { command: 'ls' },
  Array.from({ length: TOKENS / 100 }, line).join('\n'),
])
const tokens = join(scratch.path, 'session.jsonl.zstd')
writeFileSync(tokens, bytesOf(conversation('Tokens', [['Go', { calls }]])))
const [tokensTime, , tokensMemory] = commandRows('Command, page', [share(tokens)])
printTable(`Share a log with ${TOKENS} distinct tokens`, [tokensTime, { ...tokensMemory, target: { under: 400 } }])

for (const profile of ['streaming', 'tools'] as const) {
  const { path, title } = largeLog({ mb: LARGE_MB, profile })
  const { html, dsh } = await interleave(
    { html: () => share(path), dsh: async () => (await timeDshLoad(path)).wallMs },
    2,
  )
  const [page, ...rest] = commandRows('Command, page', html)
  const others =
    profile === 'tools'
      ? ['md', 'zip'].map((format) => commandRows(`Command, ${format}`, [share(path, format)])[0])
      : []
  const browser = profile === 'tools' ? await inBrowser(path) : undefined
  printTable(`Share ${title}`, [
    { ...page, peer: dsh, target: { ratio: 0.333 } },
    ...rest,
    ...others,
    ...(browser
      ? [
          { name: 'Workbench, review screen', ours: [browser.review] },
          { name: 'Workbench, a changed option', ours: [browser.change] },
          { name: 'Workbench, page', ours: [browser.file] },
          { name: 'Workbench, peak memory', ours: [browser.mib], unit: 'MiB' },
        ]
      : []),
  ])
}
