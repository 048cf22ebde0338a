// Takes removed text out of the records that commands, tools and plugins log, whether or not we know their shape.
import type { Message } from '../api/messages.ts'
import type { Dialect } from '../format/dialect.ts'
import { type Entry, markChanged } from '../format/events.ts'
import { RestartPass } from '../pass-hints.ts'
import { mapTexts } from '../rewrite/texts.ts'
import { type LostText, textsIn } from './lost-text.ts'
import { restateSource } from './restate.ts'
import { EMPTIED, PROSE_KEYS } from './scrub.ts'

/** The session goes on by these, whatever led to them. */
const SETTINGS = /^(permission|sandbox|model|agent-preset|plan|working-directory|workspace-root|image)\//
/** No other record depends on one of these. */
const SELF_CONTAINED = /^(job|deliverables|todo|web)\//

const isFreeText = (text: string, key = '') =>
  !/ids?$/i.test(key) && (PROSE_KEYS.test(key) || key === 'args' || !/^[a-z_-]*$/i.test(text))

export class Records {
  hasMissedStart = false
  readonly #lost: LostText
  readonly #isReworded: (callId: string) => boolean
  readonly #dialect: Dialect
  /** DSH checks that a chain of records, such as a goal's, keeps its words. So a text fares as it first did. */
  readonly #fates = new Map<string, string>()
  /** Of the jobs whose records went. */
  readonly #lostLabels = new Set<string>()

  constructor(lost: LostText, isReworded: (callId: string) => boolean, dialect: Dialect) {
    this.#lost = lost
    this.#isReworded = isReworded
    this.#dialect = dialect
  }

  /** A record that can go does. Any other keeps its shape, with a note in place of the text. */
  keeps(entry: Entry) {
    if (SETTINGS.test(entry.type)) return true
    const isKnown = Object.hasOwn(this.#dialect.payloads, entry.type)
    const restated = (text: string) => this.#lost.near(text) ?? (!isKnown && this.#lost.anywhere(text) ? '' : undefined)
    const namesCall = textsIn(entry.data).some(this.#isReworded)

    if (SELF_CONTAINED.test(entry.type) || (!isKnown && entry.rest?.ignorable === true)) {
      let repeats = namesCall
      if (!repeats && !this.#lost.isEmpty)
        mapTexts([{ ...entry, rest: undefined }], (text) => ((repeats ||= restated(text) !== undefined), text))
      const { label } = entry.data as { label?: unknown }
      if (repeats && entry.type === 'job/registered' && typeof label === 'string') this.#lostLabels.add(label)
      return !repeats
    }
    mapTexts([entry], (text, _, key) => {
      if (!isFreeText(text, key)) return text
      const name = `${entry.type.split('/')[0] ?? ''} ${text}`
      const now = this.#fates.get(name) ?? (namesCall && !isKnown ? '' : restated(text)) ?? text
      // The text may have stayed in a record that this pass has not seen.
      if (now !== text && this.hasMissedStart) throw new RestartPass()
      this.#fates.set(name, now)
      return now || EMPTIED
    })
    return true
  }

  /** DSH's notice that a job has ended quotes its command, however much later that is. */
  restateJobNotice(message: Message, holder: Entry) {
    if (message.source.kind !== 'tool-jobs') return
    for (const block of message.content.filter((each) => 'text' in each)) {
      const label = [...this.#lostLabels].find((each) => block.text.includes(`: ${each})`))
      if (label === undefined) continue
      block.text = block.text.replace(`: ${label})`, `: ${EMPTIED})`)
      restateSource(message)
      markChanged(holder)
    }
  }
}
