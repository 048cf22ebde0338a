// The shapes of edits and drafts, for where they come from outside: a request to the Host, or an imported file.
import * as v from 'valibot'
import { type Batch, EDITABLE_KINDS } from './edits.ts'

const name = v.pipe(v.string(), v.nonEmpty())
const text = v.optional(v.string(), '')

const patch = v.partial(
  v.strictObject({
    texts: v.array(v.string()),
    dropped: v.array(name),
    provider: v.string(),
    model: v.string(),
    usage: v.record(v.string(), v.number()),
    name: v.string(),
    arguments: v.string(),
    isError: v.boolean(),
  }),
)

export const CardEditSchema = v.object({
  kind: v.picklist(EDITABLE_KINDS),
  messageId: name,
  callId: v.optional(name),
  base: v.optional(v.string()),
  patch: v.optional(patch),
  excluded: v.optional(v.boolean()),
})

const call = v.object({ name: text, arguments: text, result: text, isError: v.optional(v.boolean(), false) })
export const DraftTurnSchema = v.object({
  prompt: text,
  reasoning: text,
  calls: v.optional(v.array(call), () => []),
  reply: text,
})

export const BatchSchema = v.object({
  edits: v.array(CardEditSchema),
  scrubs: v.array(v.object({ find: name, replacement: v.string(), matchCase: v.boolean(), spared: v.array(name) })),
  drafts: v.array(DraftTurnSchema),
}) satisfies v.GenericSchema<unknown, Batch>
