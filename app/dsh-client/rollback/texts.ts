const files = (count: number) => `${count} ${count === 1 ? 'file' : 'files'}`

export const TEXTS = {
  en: {
    undo: 'Undo',
    undoRollback: 'Undo rollback',
    dismiss: 'Dismiss',
    rolledBack: (count: number): string =>
      count ? `Rolled back the chat and ${files(count)}.` : 'Rolled back the chat. No file was changed.',
    restored: (count: number) => `Restored ${files(count)}.`,
    reverted: (count: number) => `Took back changes to ${files(count)}.`,
    gitChanged: 'Git was changed.',
    chatStays: 'The chat stays.',
    space: ' ',
    otherFiles: "The workspace holds another attempt's files.",
    switchFiles: 'Switch the files',
    useFiles: 'Use its files',
    compareFiles: 'Compare files',
    notSent: 'Nothing was sent.',
  },
  zh: {
    undo: '撤销',
    undoRollback: '撤销回滚',
    dismiss: '知道了',
    rolledBack: (count: number) => (count ? `已回滚对话和 ${count} 个文件。` : '已回滚对话，文件保持不变。'),
    restored: (count: number) => `已恢复 ${count} 个文件。`,
    reverted: (count: number) => `已撤回对 ${count} 个文件的改动。`,
    gitChanged: 'Git 已改动。',
    chatStays: '对话保持不变。',
    space: '',
    otherFiles: '工作区中是另一次尝试的文件。',
    switchFiles: '切换文件',
    useFiles: '使用它的文件',
    compareFiles: '对比文件',
    notSent: '未发送任何内容。',
  },
}

export const ICONS = {
  undo: 'M9 14 4 9l5-5M4 9h10.5a5.5 5.5 0 0 1 0 11H11',
  dismiss: 'M7 7l10 10M17 7 7 17',
  useFiles: 'M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM12 10v7M9 14l3 3 3-3',
  compareFiles: 'M14 3H7a2 2 0 0 0-2 2v14a2 2 0 0 0 2 2h10a2 2 0 0 0 2-2V8zM12 8v5M9.5 10.5h5M9.5 16.5h5',
}
