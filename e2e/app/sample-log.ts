// The sample that the empty library offers: a made-up session, healthy and with three common kinds of damage.
import { framesOf, rowsOf, zframe } from '../support/corpus/storage.ts'
import { conversation, type Turn } from './conversation.ts'

export const SAMPLE_TITLE = 'Fix the checkout total that is off by a cent'

const CART = `export function total(lines: Line[], coupon?: Coupon) {
  let sum = 0
  for (const line of lines) {
    const price = line.price * (1 - (coupon?.percent ?? 0) / 100)
    sum += Number((price * line.quantity).toFixed(2))
  }
  return sum
}`
const FAILING = `FAIL src/cart.test.ts > total > matches the payment provider
AssertionError: expected 50.96 to be 50.95
  at src/cart.test.ts:41:38

Tests  1 failed | 23 passed (24)`
const EXPLANATION = `The total is rounded **once per line**, while the payment provider rounds once per order.

| Order with 15% off | Ours | Provider |
| --- | --- | --- |
| 3 × 9.99, twice | 50.96 | 50.95 |

I suggest keeping amounts in whole cents and rounding only the discount.`
const FIX = `const cents = lines.reduce((sum, line) => sum + line.cents * line.quantity, 0)
return cents - Math.round((cents * (coupon?.percent ?? 0)) / 100)`
const REFUNDS = `Refunds had the same fault, and now share one rule with the cart:

\`\`\`ts
export function refund(order: Order, returned: Line[]) {
  const kept = without(order.lines, returned)
  return order.paid - total(kept, order.coupon)
}
\`\`\`

What this gives you:

- Partial refunds **always add up** to what the customer paid.
- The last item returned absorbs the odd cent.
- Orders that are already stored need no migration.

All 27 tests pass.`

const test = (output: string, isError = false) => ['bash', { command: 'npm test' }, output, isError]
const edit = (file: string, from: string, to: string) => [
  'edit',
  { file_path: file, old_string: from, new_string: to },
  `Updated ${file}.`,
]

const TURNS: Turn[] = [
  [
    'Some orders with a coupon are charged one cent less than the cart shows. Can you find out why?',
    {
      thinks: 'A single cent points to rounding. I should see where the discount is applied.',
      says: 'I will start with how the total is worked out.',
      calls: [['read', { file_path: 'src/cart.ts' }, CART]],
    },
    { thinks: 'Each line is rounded alone, so the errors add up.', says: EXPLANATION },
  ],
  [
    'Write a test that shows it first.',
    {
      calls: [
        edit(
          'src/cart.test.ts',
          '// coupons',
          "test('matches the payment provider', () => expect(total(twoLines, SPRING)).toBe(50.95))",
        ),
        test(FAILING, true),
      ],
    },
    { says: 'The new test fails by exactly one cent, as the real orders do.' },
  ],
  [
    'Good. Switch the cart to whole cents.',
    {
      thinks: 'Sum in cents, and round the discount once.',
      calls: [edit('src/cart.ts', CART.split('\n').slice(1, -1).join('\n'), FIX), test('Tests  24 passed (24)')],
    },
    { says: 'The cart now sums whole cents and rounds the discount once. All 24 tests pass.' },
  ],
  [
    'Do refunds have the same problem?',
    {
      thinks: 'Anything else that calls toFixed on money is suspect.',
      calls: [
        [
          'bash',
          { command: 'grep -rn toFixed src' },
          'src/refund.ts:12:  return Number((line.price * rate).toFixed(2))',
        ],
      ],
    },
    {
      says: 'They do. I will derive each refund from the total of what the customer keeps.',
      calls: [
        edit('src/refund.ts', 'Number((line.price * rate).toFixed(2))', 'order.paid - total(kept, order.coupon)'),
        test('Tests  27 passed (27)'),
      ],
    },
    { says: REFUNDS },
  ],
  [
    'Thanks. Draft a line for the changelog.',
    { says: 'Fixed: totals and refunds with a coupon could differ from the charged amount by one cent.' },
  ],
]

export const healthySample = () => conversation(SAMPLE_TITLE, TURNS)

/** What an idle worker reads: healthy, with long outputs and wide characters, and in one frame so that it is small. */
export function warmUpLog() {
  const longTurn: Turn = [
    '再读一遍。',
    { says: '好的。', calls: [['read', { file_path: 'a.ts' }, `${CART} // 合计\n`.repeat(20)]] },
  ]
  const turns = TURNS.flatMap((turn) => [turn, longTurn])
  const [header, ...rows] = rowsOf(conversation(SAMPLE_TITLE, [...turns, ...turns]))
  return Buffer.concat([zframe([header]), zframe(rows)])
}

export function damagedSample() {
  const writes = framesOf(healthySample())
  const frames = writes.map((rows) => zframe(rows))
  const holding = (type: string, words: string) =>
    writes.findIndex((rows) => rows.some((row) => row.type === type && JSON.stringify(row).includes(words)))

  // One bit flipped on disk, a write repeated after a restart, and a write that a power cut left as zeros.
  const flipped = frames[holding('assistant/message', 'once per line')]
  flipped[flipped.length >> 1] ^= 0x10
  const repeated = holding('tool/result', 'AssertionError')
  frames[repeated] = Buffer.concat([frames[repeated], frames[repeated]])
  frames[holding('user/message', 'Do refunds have')].fill(0)
  return Buffer.concat(frames)
}
