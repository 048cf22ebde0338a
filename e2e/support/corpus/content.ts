// What generated messages say. Each prompt, reply and tool result starts with a marker, by which the scorer finds it.
import type { Rng } from './random.ts'

const MARKER = /MK[UAT][0-9a-f]{8}/g
const WORDS = `the a of to and in is it that for with this we should can will not so but then first because after before
  when test build cache router handler schema index query worker token parser config module branch commit error timeout
  request response value field column migration retry queue stream buffer check update remove rename return import
  export async fails passes reads writes looks needs slow empty missing stale
  日志 会话 修复 测试 缓存 配置 请求 错误 naïve 🙂 🚀 "quoted" C:\\tmp`.split(/\s+/)

/** U is the user, A the assistant, T a tool. */
export const marked = (rng: Rng, role: 'U' | 'A' | 'T', body: string) => `MK${role}${rng.hex(8)} ${body}`
export const markersIn = (texts: string[]): string[] => texts.join(' ').match(MARKER) ?? []
export const isToolMarker = (marker: string) => marker.startsWith('MKT')

export const text = (value: string) => ({ type: 'text', text: value })

export const prose = (rng: Rng, length: number) =>
  Array.from({ length }, (_, index) => rng.pick(WORDS) + (index % 13 === 12 ? '.' : '')).join(' ')

function codeLine(rng: Rng) {
  const indent = '  '.repeat(rng.int(0, 3))
  const statement = `const ${rng.pick(WORDS)}_${rng.hex(3)} = ${rng.pick(WORDS)}(${rng.int(0, 9999)})`
  return `${indent}${statement} // ${prose(rng, rng.int(0, 5))}`
}

export const listing = (rng: Rng, length: number) =>
  Array.from({ length }, (_, index) => `${index + 1}: ${codeLine(rng)}`).join('\n')
