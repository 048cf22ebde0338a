// Makes someone else's log safe to open: nothing in it starts by itself, or widens what the agent may do.
import { type Entry, makeEntry } from '../format/events.ts'
import type { Transform } from '../rewrite/rewriter.ts'

const GRANTS_OR_STARTS_WORK =
  /^(permission|sandbox|approval|goal|schedule|job|team|working-directory)\/|^(agent\/inbox\/spliced|conversation\/next-prompt-request)$/
/** Presets that every DSH has, and whose tools stay inside the sandbox. */
const PLAIN_PRESETS = new Set<unknown>(['standard', 'code', 'ptc', 'minimal'])

export const importedPreset = (preset?: string) =>
  preset === undefined || PLAIN_PRESETS.has(preset) ? preset : 'standard'

const isHarmless = ({ type, data }: Entry) =>
  !GRANTS_OR_STARTS_WORK.test(type) &&
  (type !== 'agent-preset/selected' || ('agentPreset' in data && PLAIN_PRESETS.has(data.agentPreset)))

/**
 * The log ends up read-only. With no mode at all, DSH would resume it in the installation's mode, which can be wider
 * than the default that the user has set.
 */
export function safeToImport(): Transform {
  let last: Entry | undefined
  return {
    segment(entries) {
      last = entries.at(-1) ?? last
      return entries.filter(isHarmless)
    },
    finish() {
      if (!last) return []
      return [
        makeEntry('other', { mode: 'read-only' }, last, 'sandbox/mode'),
        makeEntry('other', { policy: 'ask' }, last, 'approval/policy'),
      ].map((entry) => ({ ...entry, inherited: false }))
    },
  }
}
