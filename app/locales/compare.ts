import { defineTexts } from './i18n.ts'

export const t = defineTexts({
  en: {
    compareTitle: 'Compare files',
    compareHint: 'Red lines are those of attempt {from}. Green lines are those of this one, attempt {to}.',
    compareWith: 'Compare with',
    attempt: 'Attempt {number}',
    sameFiles: 'Both attempts left the files the same.',
  },
  zh: {
    compareTitle: '对比文件',
    compareHint: '红色行来自第 {from} 次尝试，绿色行来自当前的第 {to} 次尝试。',
    compareWith: '对比对象',
    attempt: '第 {number} 次尝试',
    sameFiles: '两次尝试留下的文件相同。',
  },
})
