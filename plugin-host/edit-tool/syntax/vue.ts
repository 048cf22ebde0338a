import { type ElementNode, NodeTypes, parse } from '@vue/compiler-dom'
import type { Fault } from './fault.ts'
import { scriptFaults } from './scripts.ts'

function languageOf({ props }: ElementNode): string {
  const lang = props.find(({ name }) => name === 'lang')
  return (lang?.type === NodeTypes.ATTRIBUTE ? lang.value?.content : undefined) ?? 'js'
}

/** The template, its expressions and the scripts. Styles are not read. */
export function vueFaults(body: string): Fault[] {
  const faults: Fault[] = []
  const { children } = parse(body, {
    parseMode: 'sfc',
    prefixIdentifiers: true,
    onError({ loc, message }) {
      const at = loc?.start.offset ?? 0
      faults.push({ at, message: message.replace(/ \(\d+:\d+\)$/, ''), blind: { from: at, to: loc?.end.offset ?? at } })
    },
  })
  for (const block of children) {
    if (block.type !== NodeTypes.ELEMENT || block.tag !== 'script' || !block.innerLoc) continue
    const { start, end } = block.innerLoc
    const language = languageOf(block)
    if (/^[jt]sx?$/.test(language))
      faults.push(...scriptFaults(body.slice(start.offset, end.offset), language, start.offset))
  }
  return faults
}
