import { shallowRef } from 'vue'
import { t } from '../locales/shell.ts'
import { Cancelled } from './engine.ts'

/** Texts are functions, so that they follow a change of language. */
export interface Notice {
  tone: 'error' | 'info'
  title: () => string
  detail?: () => string
  action?: { label: () => string; run: () => unknown }
}

export const notices = shallowRef<Notice[]>([])

const wording = ({ title, detail }: Notice) => `${title()}\n${detail?.() ?? ''}`

/** A notice stays until it is dismissed. */
export function notify(notice: Notice) {
  notices.value = [...notices.value.filter((other) => wording(other) !== wording(notice)), notice]
}

export function dismiss(notice: Notice) {
  notices.value = notices.value.filter((other) => other !== notice)
}

export function explainFailure(error: unknown) {
  if (!(error instanceof Error)) return String(error)
  if (error.name === 'QuotaExceededError') return t('diskFull')
  if (error.name === 'NotReadableError' || error.name === 'NotFoundError') return t('unreadable')
  return error.message || error.name
}

export function notifyFailure(error: unknown) {
  if (error instanceof Cancelled) return
  console.error(error)
  notify({ tone: 'error', title: () => t('failed'), detail: () => explainFailure(error) })
}
