// Parts of requests and replies that several features share.
import * as v from 'valibot'

export const id = v.pipe(v.string(), v.nonEmpty(), v.maxLength(1024))
export const path = v.pipe(v.string(), v.nonEmpty())
export const count = v.pipe(v.number(), v.safeInteger(), v.minValue(0))

export const modelChoice = v.object({ provider: id, model: id, reasoningEffort: v.optional(id) })
export type ModelChoice = v.InferOutput<typeof modelChoice>

/** What the composer sends. An image's `data` is base64, and a file has been uploaded. */
export const promptPart = v.variant('type', [
  v.object({ type: v.literal('text'), text: v.string() }),
  v.object({ type: v.literal('image'), mediaType: id, data: v.string(), name: v.optional(v.string()) }),
  v.object({ type: v.literal('file'), receiptId: id }),
])
export type PromptPart = v.InferOutput<typeof promptPart>

export interface ModelGroup {
  id: string
  name: string
  models: readonly { id: string; name: string }[]
}

export interface Workspace {
  id: string
  title: string
  path: string
}
