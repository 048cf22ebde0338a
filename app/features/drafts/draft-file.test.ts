import { expect, test } from 'vitest'
import { fileOfDrafts, readDrafts } from './draft-file.ts'

const DRAFT = {
  prompt: '你好',
  reasoning: '',
  calls: [{ name: 'ls', arguments: '{}', result: 'a', isError: true }],
  reply: 'Hi',
}
const fileOf = (fields) => new Blob([JSON.stringify({ format: 'message-forge/drafts', version: 1, ...fields })])
const refusalOf = async (file) => (await readDrafts(file)).refusal()

test('drafts come back from their file, also after an editor has added a byte order mark', async () => {
  expect(await readDrafts(new Blob(['\ufeff', fileOfDrafts([DRAFT])]))).toEqual({ drafts: [DRAFT] })
})

test('a draft written by hand needs only the fields that it uses', async () => {
  const { drafts } = await readDrafts(fileOf({ drafts: [{ reply: 'Hi' }] }))
  expect(drafts).toEqual([{ prompt: '', reasoning: '', calls: [], reply: 'Hi' }])
})

test('any other file is refused with its fault', async () => {
  expect(await refusalOf(new Blob(['{"format"']))).toContain('JSON')
  expect(await refusalOf(fileOf({ drafts: [DRAFT, { reply: 7 }] }))).toBe(
    'In draft 2, "reply" has a value of the wrong kind.',
  )
  expect(await refusalOf(fileOf({ drafts: [7] }))).toBe('Entry 1 of its list is not a draft.')
  expect(await refusalOf(new Blob(['[1]']))).toBe('It is not a file of Message Forge drafts.')
  expect(await refusalOf(fileOf({ version: 2 }))).toContain('newer')
})
