// A DSH plugin for tests. A session's id names what befalls it as its third turn begins.
import { randomUUID } from 'node:crypto'

export const name = 'mishap'
export const inject = ['sessions']

const prompt = (text) => ({
  id: randomUUID(),
  role: 'user',
  source: { kind: 'user' },
  content: [{ type: 'text', text }],
})

export function apply(ctx) {
  const mishaps = {
    prompts(agent) {
      agent.steer(prompt('Steered.'))
      agent.followup(prompt('Queued.'))
    },
    error() {
      throw new Error('Scripted mishap')
    },
    async crash(agent) {
      await ctx.sessions.flush(agent.session)
      process.kill(process.pid, 'SIGKILL')
    },
  }
  const turns = new Map()
  ctx.on('session/event', ({ id }, { type, data }) => void (type === 'turn/start' && turns.set(id, data.turn)))
  ctx.on('system-prompt/assemble', async (_, { agent }, next) => {
    if (turns.get(agent?.id) === 3 && turns.delete(agent.id)) await mishaps[agent.id]?.(agent)
    return next()
  })
}
