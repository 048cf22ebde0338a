const LOG_NAME = /^session(?:\.v([1-9]\d*))?\.jsonl(\.zstd)?$/

/** What a file's name promises, if it is one that DSH gives to a log. */
export function parseLogName(name: string) {
  const match = LOG_NAME.exec(name)
  return match ? { version: Number(match[1] ?? 0), compressed: Boolean(match[2]) } : undefined
}
