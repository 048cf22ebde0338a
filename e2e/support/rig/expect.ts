import { expect as base, type Locator } from '@playwright/test'

export const expect = base.extend({
  /** DSH's composer is a `textarea` in 0.1.0, and an editable element later. */
  async toHaveDraft(composer: Locator, expected: string | RegExp) {
    const draft = base.poll(() => composer.evaluate((box) => box.value ?? box.textContent))
    const failure = await (typeof expected === 'string' ? draft.toBe(expected) : draft.toMatch(expected)).catch(String)
    return { pass: !failure, message: () => failure ?? `The composer holds ${expected}` }
  },
})
