// What we tell the model in a message of our own. The chat reads it back, to tell the user the same in their language.
import type { Message } from './messages.ts'

const NAMED_ITEMS = 50

/** The summaries are in users' logs, and tell the topics apart. */
const TOPICS = {
  restored: {
    summary: 'Files were restored from a checkpoint',
    lead: 'The user restored files from a checkpoint. What this conversation says of them may be out of date, so read them again before you rely on them. Do not redo the changes unless asked.',
  },
  reverted: {
    summary: 'Changes were reverted',
    lead: 'The user reverted changes that you made in the turn named here, in the files listed. If a diff is given, only those lines changed, and it shows what the revert did. All other work stays. Read these files again before you rely on them. Do not redo the changes unless asked.',
  },
  stillDeleted: {
    summary: 'Reminders stay deleted',
    lead: 'The user took back later turns of this conversation. Those turns deleted the reminders listed here, which stay deleted.',
  },
  leftBehind: {
    summary: 'Some work stayed with the earlier session',
    lead: 'This conversation now goes on in a new session. What is listed here belongs to the earlier one: you cannot reach it, and it will not report to you. Start it anew only if you still need it.',
  },
}

export interface Note {
  topic: keyof typeof TOPICS
  /** `kind` is one word. */
  items: { kind: string; name: string }[]
}

/** The text of a note's message, and the fields that its source needs. */
export function spellNote({ topic, items }: Note) {
  // A name must not pass for the note's own words or markup.
  const quoted = (name: string) => JSON.stringify(name).replaceAll('<', '\\u003c')
  const text = [
    '<system-reminder>',
    TOPICS[topic].lead,
    ...items.slice(0, NAMED_ITEMS).map(({ kind, name }) => `- ${kind}: ${quoted(name)}`),
    ...(items.length > NAMED_ITEMS ? [`- and ${items.length - NAMED_ITEMS} more`] : []),
    '</system-reminder>',
  ].join('\n')
  return { text, fields: { form: 'notice', summary: TOPICS[topic].summary } }
}

/** The user may have edited the note. */
function unquoted(name: string) {
  try {
    return JSON.parse(name) as string
  } catch {
    return name
  }
}

/** `unnamed` counts the items that were too many to name. */
export function readNote({ source, content: [block] }: Message): (Note & { unnamed: number }) | undefined {
  const topic = (Object.keys(TOPICS) as Note['topic'][]).find((each) => TOPICS[each].summary === source.summary)
  if (!topic || block?.type !== 'text') return undefined
  const lines = block.text.split('\n').map((line) => /^- (\w+): (".*")$/s.exec(line) ?? [])
  const items = lines.flatMap(([, kind, name]) => (kind && name ? [{ kind, name: unquoted(name) }] : []))
  return { topic, items, unnamed: Number(/^- and (\d+) more$/m.exec(block.text)?.[1] ?? 0) }
}
