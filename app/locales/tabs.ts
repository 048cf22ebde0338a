// Names of screens whose other texts load with them.
import { defineTexts } from './i18n.ts'

export const t = defineTexts(
  'tabs',
  { share: 'Share', folder: 'Sessions folder' },
  { share: '分享', folder: '会话文件夹' },
)
