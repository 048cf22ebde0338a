import { ref } from 'vue'
import { fill, type Language, type Translated } from '../../workers/engine/api/language.ts'

export const shownLanguage = ref<Language>('en')

export const inLanguage = <Texts>(texts: Translated<Texts>): Texts => texts[shownLanguage.value]

/** A text may be `one | many`, or `none | one | many`. */
function formFor(text: string, count: string | number = 1) {
  const forms = text.split(' | ')
  return forms[(forms.length > 2 ? ['0', '1'] : ['1']).indexOf(String(count))] ?? forms.at(-1) ?? ''
}

/** Gives a `t` that takes only the keys of one feature's texts. The slot `count` chooses among a text's forms. */
export function defineTexts<Key extends string>(texts: Translated<Record<Key, string>>) {
  const t = (key: Key, slots: Record<string, string | number> = {}) =>
    fill(formFor(inLanguage(texts)[key], slots.count), slots)
  return Object.assign(t, { texts })
}
