// What a preview shows of a log.
import {
  type Block,
  clip,
  dataOf,
  dialectOf,
  type LoggedEvent,
  type SubCall,
  textOf,
  titleOf,
} from '../../workers/engine/host.ts'
import type { HostAdapter } from '../adapter.ts'
import type { Capped } from '../checkpoints/types.ts'
import type { Excerpt } from '../protocol/rollback.ts'
import { outsideCallOf } from './tools.ts'

const LISTED = 200
const EXCERPT_LENGTH = 300

export const capped = <Item>(items: Item[]): Capped<Item> => ({ items: items.slice(0, LISTED), total: items.length })

export const excerptOf = (content: Block[]) => clip(textOf(content, ' ').trim(), EXCERPT_LENGTH)

/** What the person and the model said, by message id. */
export function saidIn(events: readonly LoggedEvent[]) {
  const said = new Map<string, Excerpt>()
  for (const event of events.filter(({ surfaceOp }) => surfaceOp === 'append')) {
    const prompt = dataOf(event, 'user/message')
    const message = prompt?.source.kind === 'user' ? prompt : dataOf(event, 'assistant/message')?.message
    if (!message) continue
    const text = excerptOf(message.content)
    const images = message.content.filter(({ type }) => type === 'image').length
    if (text || images) said.set(message.id, { role: prompt ? 'user' : 'assistant', text, images })
  }
  return said
}

export const onlyIn = (own: Map<string, Excerpt>, other: Map<string, Excerpt>) =>
  capped([...own].filter(([id, { text }]) => other.get(id)?.text !== text).map(([, excerpt]) => excerpt))

export function outsideCallsIn(events: readonly LoggedEvent[], version: number) {
  const types = ['tool/call', `${dialectOf(version).subCallType}-start`]
  const calls = events.filter(({ type }) => types.includes(type))
  return capped(calls.flatMap(({ data }) => outsideCallOf((data as SubCall).name, (data as SubCall).arguments)))
}

export const nameOf = (dsh: HostAdapter, sessionId: string) =>
  dsh.read(sessionId).then(
    ({ events }) => titleOf(events)?.text ?? sessionId,
    () => sessionId,
  )
