// The maintained rule set. Its rules are called directly: secretlint's core is asynchronous and costs 0.5 ms a call.
import { rules } from '@secretlint/secretlint-rule-preset-recommend'

interface Rule {
  meta: { id: string }
  create(context: object, options: object): { file?: (source: object) => unknown }
}

/**
 * The comment filter would let a log switch masking off. The GCP rule reads files. Our own rules cover the other
 * three, and mask the password or the key and not all that surrounds it.
 */
const LEFT_OUT = /-(filter-comments|gcp|basicauth|database-connection-string|privatekey)$/

let ranges: [start: number, end: number][] = []
const context = {
  sharedOptions: {},
  createTranslator: () => () => '',
  report: ({ range }: { range: [number, number] }) => ranges.push(range),
}
const scanners = (rules as unknown as Rule[])
  .filter(({ meta }) => !LEFT_OUT.test(meta.id))
  .map((rule) => rule.create(context, {}))

/** The keys and tokens of known providers in a text. */
export function findWithSecretlint(content: string) {
  ranges = []
  for (const { file } of scanners) file?.({ content, ext: '.txt', contentType: 'text' })
  return ranges.map(([start, end]) => content.slice(start, end))
}
