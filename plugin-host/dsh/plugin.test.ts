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
  apply({ inject: (_, use) => use(broken) })
  expect(warned.mock.calls).toEqual(Array(2).fill(['message-forge: start-up failed: not in this version']))
})
