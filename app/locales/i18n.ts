import { createI18n } from 'vue-i18n'

type Texts = Record<string, string>

// eslint-disable-next-line @typescript-eslint/no-deprecated -- Version 11 still defaults to the legacy API.
export const i18n = createI18n<Record<string, Texts>, string, false>({ legacy: false, locale: 'en', messages: {} })

/**
 * Adds one feature's texts, and gives a `t` that takes only their keys. They load with the code that imports them.
 * Texts use vue-i18n's syntax: `{name}` is a slot, and `|` parts the singular from the plural of `{count}`.
 */
export function defineTexts<English extends Texts>(feature: string, en: English, zh: Record<keyof English, string>) {
  i18n.global.mergeLocaleMessage('en', { [feature]: en })
  i18n.global.mergeLocaleMessage('zh', { [feature]: zh })
  return (key: keyof English & string, slots: Record<string, string | number> = {}) =>
    i18n.global.t(`${feature}.${key}`, slots)
}

export const inLanguage = <Value>(choices: { en: Value; zh: Value }) =>
  i18n.global.locale.value === 'zh' ? choices.zh : choices.en
