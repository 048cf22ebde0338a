import { defineTexts } from './i18n.ts'

export const t = defineTexts({
  en: {
    conflict: 'Another browser changed the same text',
    conflictDetail: 'Yours stays in place. The other version is kept as a new draft, under Drafts.',
    notKept: 'Drafts and staged edits could not be saved with DSH',
  },
  zh: {
    conflict: '另一个浏览器修改了同一段文字',
    conflictDetail: '你的版本保持不变。另一个版本已存为新草稿，可在“草稿”中找到。',
    notKept: '草稿和暂存的修改未能保存到 DSH',
  },
})
