// Every text for people is a `Translated` value, which the page, the chat and the Host index by the user's language.
export type Language = 'en' | 'zh'

/** One text or a table of them. The Chinese must have the shape of the English. */
export interface Translated<Texts = string> {
  en: Texts
  zh: NoInfer<Texts>
}

/** Puts values in a text's `{name}` slots. */
export const fill = (template: string, slots: Partial<Record<string, string | number>>) =>
  template.replace(/\{(\w+)\}/g, (_, name: string) => String(slots[name] ?? '…'))
