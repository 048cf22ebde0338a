import { defineTexts } from './i18n.ts'

export const t = defineTexts({
  en: {
    unchanged: '{count} unchanged line | {count} unchanged lines',
    moreLines: 'Show {count} more line | Show {count} more lines',
    noNewline: 'No line break at the end of the file',
    onlyEndings: 'Only the line endings differ',
  },
  zh: {
    unchanged: '{count} 行未改动',
    moreLines: '显示其余 {count} 行',
    noNewline: '文件末尾没有换行符',
    onlyEndings: '只有行尾符不同',
  },
})
