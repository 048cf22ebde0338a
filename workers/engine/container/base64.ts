import { fromBase64 } from '@exodus/bytes/base64.js'

/** Without white space, padding, or anything else that a wrapped or saved text may have gained. */
export const base64DigitsOf = (text: string) => text.replace(/[^A-Za-z\d+/]+/g, '')

/** The digits may break off anywhere, which the library by itself would refuse. */
export const decodeBase64Digits = (digits: string) =>
  fromBase64(digits.padEnd(4 * Math.ceil(digits.length / 4), 'A')).subarray(0, Math.floor((3 * digits.length) / 4))
