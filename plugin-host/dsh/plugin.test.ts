import { expect, test, vi } from 'vitest'
import { apply } from './plugin.ts'

test('a DSH whose services throw still starts, and its output says why we did not', () => {
  const warned = vi.spyOn(console, 'warn').mockImplementation(() => {})
  const broken = new Proxy(
    {},
    {
      get: () => () => {
        throw new Error('not in this version')
      },
    },
  )
  apply(broken)
  apply({ inject: (_, use) => use(broken), effect() {} })
  expect(warned.mock.calls).toEqual(Array(3).fill([expect.stringMatching(/^message-forge: start-up failed: ./)]))
})

test('a DSH that no adapter fits is told what it lacks, unless it has no page', () => {
  vi.useFakeTimers()
  const warned = vi.spyOn(console, 'warn').mockClear()
  for (const missing of ['sessionController', 'connection'])
    apply({ inject() {}, effect() {}, get: (name) => ([missing, 'apiProxy'].includes(name) ? undefined : {}) })
  vi.runAllTimers()
  vi.useRealTimers()
  expect(warned.mock.calls).toEqual([
    ['message-forge: start-up failed: this DSH lacks the services sessionController.'],
  ])
})
