import type { Language } from '../../workers/engine/api/language.ts'
import { useLocalStorage } from '@vueuse/core'
import { computed, reactive, watchEffect } from 'vue'
import { shownLanguage } from '../locales/i18n.ts'

export type Theme = 'system' | 'light' | 'dark'

export const isEmbedded = window.self !== window.top

const address = new URLSearchParams(location.search)
/** What the surrounding page asks for, at first through `?theme=dark&lang=zh`. It wins, and is never stored. */
export const imposed = reactive({ theme: address.get('theme'), language: address.get('lang') })

function preference<Value extends string>(name: keyof typeof imposed, values: Value[], fallback: Value) {
  const stored = useLocalStorage<string>(`message-forge:${name}`, fallback, { writeDefaults: false })
  return computed({
    get: () => values.find((value) => value === (imposed[name] ?? stored.value)) ?? fallback,
    set(value) {
      imposed[name] = null
      stored.value = value
    },
  })
}

export const theme = preference<Theme>('theme', ['system', 'light', 'dark'], 'system')
export const language = preference<Language>('language', ['en', 'zh'], /^zh/.test(navigator.language) ? 'zh' : 'en')

watchEffect(() => {
  document.documentElement.dataset.theme = theme.value
  document.documentElement.lang = language.value === 'zh' ? 'zh-CN' : 'en'
  shownLanguage.value = language.value
})
