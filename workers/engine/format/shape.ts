// Descriptions of payloads that mend a value where a validator would only reject it.
import { isCount, isList, isName, isObject } from '../json.ts'
import { unreadKeyOf } from '../rows/unread.ts'

export interface Mending {
  /** Formats up to v2 are closed: an unknown key or value stops DSH's migration. Later ones are open. */
  closed: boolean
  /** Each field that was corrected or dropped, with its old value. */
  fixes: [field: string, old: unknown][]
}

/** Returns the value, mended in place if need be, or undefined if it is beyond mending. */
export type Shape = (value: unknown, mending: Mending) => unknown
export type Fields = Record<string, Shape>

export const when =
  (test: (value: unknown) => boolean): Shape =>
  (value) =>
    test(value) ? value : undefined

export const anything: Shape = (value) => value
export const string = when((value) => typeof value === 'string')
export const name = when(isName)
export const boolean = when((value) => typeof value === 'boolean')
export const count = when(isCount)
export const positive = when((value) => isCount(value) && value > 0)
export const integer = when(Number.isSafeInteger)
export const number = when(Number.isFinite)
export const between = (low: number, high: number) =>
  when((value) => typeof value === 'number' && low <= value && value <= high)
export const yes = when((value) => value === true)
export const anyObject = when(isObject)

export const oneOf =
  (...allowed: unknown[]): Shape =>
  (value, { closed }) =>
    allowed.includes(value) || (!closed && typeof value === typeof allowed[0]) ? value : undefined

/** Takes `fallback` for a value that is missing or beyond mending. */
export const or =
  (shape: Shape, fallback: unknown): Shape =>
  (value, mending) => {
    const mended = shape(value, mending)
    return mended === undefined ? structuredClone(fallback) : mended
  }

/** Beyond mending unless what `shape` makes of it passes the test. */
export const such =
  (shape: Shape, test: (mended: never) => boolean): Shape =>
  (value, mending) => {
    const mended = shape(value, mending)
    return mended !== undefined && test(mended as never) ? mended : undefined
  }

/** Checked only in a closed format. */
export const ifClosed =
  (shape: Shape): Shape =>
  (value, mending) =>
    mending.closed ? shape(value, mending) : value

/** Checked in every format as in a closed one. */
export const alwaysClosed =
  (shape: Shape): Shape =>
  (value, { fixes }) =>
    shape(value, { closed: true, fixes })

/** Drops the members that are beyond mending. A fix names its member as `label[index]`. */
export const list =
  (member: Shape, label = ''): Shape =>
  (value, mending) => {
    if (!isList(value)) return undefined
    let kept = 0
    for (const old of value) {
      const mended = member(old, mending)
      if (mended !== old) mending.fixes.push([`${label}[${kept}]`, old])
      if (mended !== undefined) value[kept++] = mended
    }
    if (kept < value.length) value.length = kept
    return value
  }

/** Drops a bad optional field, and in a closed format any field that is not listed. */
export function object(required: Fields, optional: Fields = {}): Shape {
  const requiredFields = Object.entries(required)
  const optionalFields = new Map(Object.entries(optional))
  return (value, mending) => {
    if (!isObject(value)) return undefined
    const unread = unreadKeyOf(value)
    for (const [key, shape] of requiredFields) {
      if (key === unread) continue
      const old = value[key]
      const mended = shape(old, mending)
      if (mended === undefined) return undefined
      if (mended === old) continue
      mending.fixes.push([key, old])
      value[key] = mended
    }
    const keys = Object.keys(value)
    if (keys.length === requiredFields.length) return value
    for (const key of keys) {
      const shape = optionalFields.get(key)
      if (!shape && (!mending.closed || Object.hasOwn(required, key))) continue
      if (shape && key === unread) continue
      const old = value[key]
      const mended = shape?.(old, mending)
      if (mended === old) continue
      mending.fixes.push([key, old])
      if (mended === undefined) Reflect.deleteProperty(value, key)
      else value[key] = mended
    }
    return value
  }
}

/** Chooses a shape by the value of one field. */
export function variant(tag: string, shapes: Fields, otherwise: Shape = () => undefined): Shape {
  const byTag = new Map<unknown, Shape>(Object.entries(shapes))
  return (value, mending) => (isObject(value) ? (byTag.get(value[tag]) ?? otherwise)(value, mending) : undefined)
}
