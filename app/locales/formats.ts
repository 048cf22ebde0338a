import { computed } from 'vue'
import { shownLanguage } from './i18n.ts'

const BYTE_UNITS = ['B', 'KiB', 'MiB', 'GiB', 'TiB']

const whole = new Intl.NumberFormat('en')
const compact = new Intl.NumberFormat('en', { notation: 'compact' })
const dateTime = computed(
  () => new Intl.DateTimeFormat(shownLanguage.value, { dateStyle: 'medium', timeStyle: 'short' }),
)

export const formatNumber = (value: number) => whole.format(value)
export const formatCompact = (value: number) => compact.format(value).replace('K', 'k')
/** The tilde marks an estimate. */
export const formatEstimate = (value: number) => `~${formatCompact(value)}`

/** A damaged log can hold a time that is no date. */
export const formatTime = (time: number) => (time > 0 && +new Date(time) ? dateTime.value.format(time) : '')

export function formatBytes(bytes: number) {
  const power = Math.min(Math.floor(Math.log2(bytes || 1) / 10), BYTE_UNITS.length - 1)
  const amount = bytes / 1024 ** power
  return `${amount.toFixed(power && amount < 100 ? 1 : 0)} ${BYTE_UNITS[power] ?? ''}`
}
