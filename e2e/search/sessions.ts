// A few sessions to search, as files.
import { conversation } from '../app/conversation.ts'
import { atVersion } from '../support/corpus/log.ts'
import { bytesOf } from '../support/corpus/storage.ts'

const DAY_MS = 86_400_000

/** `daysAgo` is when it took place. */
function session(title: string, turns, { cwd = '/home/user/shop', daysAgo = 1, version = 4 } = {}) {
  const log = conversation(title, turns)
  const shift = Date.now() - daysAgo * DAY_MS - log.events.at(-1).time
  Object.assign(log.header, { cwd, createdAt: log.header.createdAt + shift })
  for (const event of log.events) event.time += shift
  const stored = atVersion(log, version)
  return { title, id: log.header.id, header: stored.header, bytes: bytesOf(stored), older: bytesOf(log) }
}

export const checkout = session('Slow checkout', [
  [
    'Why does the payment webhook time out?',
    {
      thinks: 'The webhook may wait on a lock.',
      calls: [
        [
          'bash',
          { command: 'grep -rn acquireLock src' },
          'src/webhook.ts:12: await acquireLock(order)\n\x1b]0;owned\x07\x9b2J',
        ],
      ],
    },
    { says: 'The webhook holds a lock while it calls the bank. <img src=x onerror=alert(1)>' },
  ],
  ['请修复数据库连接池的泄漏', { says: '已修复连接池。' }],
])

export const blog = session(
  'Blog deploy',
  [['Add a webhook that deploys the blog.', { says: 'Done, with zero downtime.' }]],
  {
    cwd: '/home/user/my blog',
    daysAgo: 40,
    version: 0,
  },
)

const torn = session('Torn notes', [
  ['Remember the albatross.', { says: 'Noted.' }],
  ['And the end.', { says: 'This is cut off.' }],
])
/** One frame is destroyed, and the last is cut short. */
export const damaged = { ...torn, bytes: Buffer.from(torn.bytes.subarray(0, -9)).fill(0x55, 20, 60) }
