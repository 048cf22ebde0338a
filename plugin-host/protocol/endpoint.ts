// The browser imports this folder's types, so nothing here may need Node.
import type { Translated } from '../../workers/engine/api/language.ts'
import type { GenericSchema, InferInput, InferOutput } from 'valibot'

export interface Endpoint<Request extends GenericSchema = GenericSchema, Reply = unknown> {
  request: Request
  /** Only a type. */
  reply?: Reply
}

/** `endpoint(v.object({ sessionId })).replies<Turn[]>()` */
export const endpoint = <Request extends GenericSchema>(request: Request) => ({
  replies: <Reply>(): Endpoint<Request, Reply> => ({ request }),
})

export type RequestOf<Of extends Endpoint> = InferInput<Of['request']>
export type ReplyOf<Of> = Of extends Endpoint<GenericSchema, infer Reply> ? Reply : never

export type Handlers<Endpoints extends Record<string, Endpoint>> = {
  [Name in keyof Endpoints]: (
    request: InferOutput<Endpoints[Name]['request']>,
  ) => ReplyOf<Endpoints[Name]> | Promise<ReplyOf<Endpoints[Name]>>
}

/** It carries its own words, so that neither the Client nor the app needs a table of them. */
export interface Refusal extends Translated {
  code: string
}

export type Answer<Value> = { ok: true; value: Value } | { ok: false; refusal: Refusal }

/** Thrown by a handler, and returned to the caller as a value. */
export class HostRefusal extends Error {
  readonly refusal: Refusal

  constructor(code: string, en: string, zh: string) {
    super(en)
    this.refusal = { code, en, zh }
  }
}
