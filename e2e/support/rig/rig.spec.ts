// Checks the rig itself, so that a fault in it is not taken for one in the product.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from './fixtures.ts'
import { textOf } from './model-script.ts'

test('DSH runs scripted turns, compacts, and continues after a restart', async ({ dsh, model }) => {
  writeFileSync(join(dsh.workspace, 'note.txt'), 'the kettle is on\n')
  const id = await dsh.createSession()
  const read = { tools: [['read', { file_path: 'note.txt' }]] }
  expect(await dsh.prompt(id, 'Read the note', read, { text: 'Long. '.repeat(400), chunk: 600 })).toEqual({
    kind: 'completed',
  })
  expect(textOf(model.lastChat().messages.at(-1))).toContain('the kettle is on')
  expect(await dsh.prompt(id, 'Fail', { status: 400 })).toMatchObject({ kind: 'error' })
  expect(await dsh.command(id, '/compact')).toMatchObject({ kind: 'success' })

  await dsh.restart()
  expect(await dsh.prompt(id, 'Still there?')).toEqual({ kind: 'completed' })
  expect(JSON.stringify(model.lastChat().messages)).toContain('Summary of the earlier conversation.')
  expect(existsSync(dsh.logPath(id))).toBe(true)
})

test.describe('with the plugin', () => {
  test.use({ withPlugin: true })

  test('the tarball installs, DSH opens, and the plugin comes out again', async ({ dsh, dshPage }) => {
    const profile = () => readFileSync(join(dsh.home, 'profiles/web/package.json'), 'utf8')
    expect(profile()).toContain('dsh-message-forge')
    await expect(dshPage.getByRole('textbox').first()).toBeVisible()
    await dsh.removePlugin()
    expect(profile()).not.toContain('dsh-message-forge')
    expect(await dsh.prompt(await dsh.createSession(), 'Hello')).toEqual({ kind: 'completed' })
  })
})
