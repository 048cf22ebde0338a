// Tests of values whose type is not known yet.
export type JsonObject = Record<string, unknown>

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

export const isCount = (value: unknown): value is number => Number.isSafeInteger(value) && (value as number) >= 0

export const isName = (value: unknown): value is string => typeof value === 'string' && value !== ''

export const isList = (value: unknown): value is unknown[] => Array.isArray(value)

export function isJson(text: string) {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}

/** Deep equality, whatever the order of keys. */
export function sameJson(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || typeof b !== 'object' || !a || !b) return a === b
  const keys = Object.keys(a)
  if (isList(a) !== isList(b) || keys.length !== Object.keys(b).length) return false
  return keys.every((key) => sameJson((a as JsonObject)[key], (b as JsonObject)[key]))
}
