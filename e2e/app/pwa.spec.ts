import { appendFileSync, cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { BUILT_APP } from '../support/rig/paths.ts'
import { scratchFolder } from '../support/rig/scratch.ts'
import { serveApp } from '../support/rig/static-server.ts'
import { SAMPLE_TITLE } from './sample-log.ts'
import { expect, healthyLog, test, Workbench } from './workbench.ts'

async function serveCopy(subPath: string) {
  const folder = scratchFolder('app')
  cpSync(BUILT_APP, folder.path, { recursive: true })
  const { url, close } = await serveApp({ folder: folder.path, subPath })
  return { url, folder: folder.path, [Symbol.asyncDispose]: () => Promise.resolve(close()).then(folder.remove) }
}

test('the manifest is valid below a sub-path, and the system can hand the app a file', async ({
  workbench,
  page,
  request,
  appUrl,
}) => {
  const devtools = await page.context().newCDPSession(page)
  const { errors, data, manifest } = await devtools.send('Page.getAppManifest')
  expect(errors).toEqual([])
  expect(manifest).toMatchObject({ startUrl: appUrl, scope: appUrl })
  const { icons, file_handlers } = JSON.parse(data)
  expect(Object.values(file_handlers[0].accept).flat()).toEqual(['.zstd', '.jsonl', '.zip'])
  for (const { src, type } of icons) expect((await request.get(appUrl + src)).headers()['content-type']).toBe(type)

  // No test can make the system launch the app, so this stands in for the browser's queue.
  await page.addInitScript(
    (bytes) => {
      const handle = { getFile: async () => new File([Uint8Array.from(bytes)], 'session.jsonl.zstd') }
      Object.defineProperty(window, 'launchQueue', {
        value: { setConsumer: (consume) => consume({ files: [handle] }) },
      })
    },
    [...healthyLog().buffer],
  )
  await page.reload()
  await workbench.waitForCards()
})

test('an update waits for the user and keeps the library', async ({ page }) => {
  await using host = await serveCopy('/')
  const workbench = new Workbench(page)
  await page.goto(host.url)
  await workbench.waitUntilCached()
  await workbench.open(healthyLog())
  await expect.poll(() => workbench.storedKeys()).toHaveLength(3)

  appendFileSync(join(host.folder, 'sw.js'), '\n// The next release.')
  await page.evaluate(async () => void (await navigator.serviceWorker.ready).update())
  await expect(page.getByText('A new version is ready')).toBeVisible()
  await Promise.all([page.waitForEvent('load'), workbench.button('Update').click()])
  await expect(page.getByRole('heading', { name: SAMPLE_TITLE })).toBeVisible()
  await workbench.waitForCards()
  await expect(page.getByText('A new version is ready')).toBeHidden()
})

/** As a new release does, takes the files of the Share screen off the server and out of the service worker's list. */
function dropShareScreen(folder: string) {
  const isOfShare = (name: string) => name.startsWith('ShareScreen')
  for (const name of readdirSync(join(folder, 'assets')).filter(isOfShare)) rmSync(join(folder, 'assets', name))
  const worker = join(folder, 'sw.js')
  writeFileSync(worker, readFileSync(worker, 'utf8').replace(/\{url:"assets\/ShareScreen[^}]*\},?/g, ''))
}

test('after an update in one tab, another still loads its screens', async ({ page, context }) => {
  await using host = await serveCopy('/')
  const [workbench, other] = [new Workbench(page), new Workbench(await context.newPage())]
  await page.goto(host.url)
  await workbench.waitUntilCached()
  await other.page.goto(host.url)
  await other.open(healthyLog())

  dropShareScreen(host.folder)
  await page.evaluate(async () => void (await navigator.serviceWorker.ready).update())
  await Promise.all([page.waitForEvent('load'), workbench.button('Update').click()])
  await workbench.waitUntilCached()
  await other.page.getByRole('link', { name: 'Share' }).click()
  await expect(other.page.getByRole('region', { name: 'Preview' })).toContainText('Refunds had')

  await other.page.close()
  await expect
    .poll(() =>
      page
        .reload()
        .then(() => page.waitForTimeout(200))
        .then(() => page.evaluate(() => caches.keys())),
    )
    .not.toContain('message-forge-earlier')
})

test.describe(() => {
  test.use({ serviceWorkers: 'block' })

  test('a screen whose code is gone says so, and offers to reload', async ({ page }) => {
    await using host = await serveCopy('/')
    const workbench = new Workbench(page)
    await page.goto(host.url)
    await workbench.open(healthyLog())
    dropShareScreen(host.folder)
    await page.getByRole('link', { name: 'Share' }).click()
    await expect(page.getByRole('alert')).toContainText('could not be loaded')
    cpSync(BUILT_APP, host.folder, { recursive: true })
    await workbench.button('Reload').click()
    await expect(page.getByRole('region', { name: 'Preview' })).toBeVisible()
  })
})

test("in an iframe it takes its host's theme and language, and has no service worker", async ({ page }) => {
  await using host = await serveCopy('/plugins/forge/')
  writeFileSync(
    join(host.folder, 'host.html'),
    '<iframe src="./?theme=dark&lang=zh" width="1000" height="640"></iframe>',
  )
  await page.goto(`${host.url}host.html`)
  const iframe = page.frameLocator('iframe')
  await iframe.getByRole('button', { name: '试试损坏的示例' }).click()
  await expect(iframe.getByRole('link', { name: '查看并修复' })).toBeVisible()
  await expect(iframe.locator('body')).toHaveCSS('background-color', 'rgb(21, 21, 23)')
  expect(await page.evaluate(() => navigator.serviceWorker.getRegistrations())).toEqual([])
})
