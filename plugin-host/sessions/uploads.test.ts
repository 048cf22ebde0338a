import { expect, test } from 'vitest'
import { Uploads } from './uploads.ts'

test('pieces join in order, and an upload is taken once', async () => {
  const uploads = new Uploads()
  uploads.add('a', 0, btoa('one '))
  uploads.add('b', 0, btoa('other'))
  uploads.add('a', 4, btoa('two'))
  expect(await uploads.take('a').text()).toBe('one two')
  expect(() => uploads.take('a')).toThrow('no upload')
})

test('a missing or garbled piece ends the upload', () => {
  const uploads = new Uploads()
  uploads.add('a', 0, btoa('one'))
  expect(() => uploads.add('a', 9, btoa('three'))).toThrow('starts at 3')
  expect(() => uploads.take('a')).toThrow('no upload')
  expect(() => uploads.add('b', 0, '!!!! ????')).toThrow('not base64')
})
