// Names of screens. Their other texts load with them.
import { defineTexts } from './i18n.ts'

export const t = defineTexts({
  en: {
    cards: 'Cards',
    changes: 'Changes',
    drafts: 'Drafts',
    report: 'Integrity report',
    share: 'Share',
    attempts: 'Attempts',
    history: 'History',
    sessions: 'Sessions',
    folder: 'Sessions folder',
    status: 'Status',
  },
  zh: {
    cards: '卡片',
    changes: '改动',
    drafts: '草稿',
    report: '完整性报告',
    share: '分享',
    attempts: '尝试',
    history: '历史记录',
    sessions: '会话',
    folder: '会话文件夹',
    status: '状态',
  },
})
