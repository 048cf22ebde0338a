import type { SettingGroup } from '../../../plugin-host/protocol/settings.ts'

const MIB = 2 ** 20
const SECOND = 1000

type Words = [label: string, hint: string]

export interface Field {
  name: string
  en: Words
  zh: Words
  choices?: string[]
  /** For a number: how much one of the unit that the label names is, and the least and the most of them. */
  number?: { unit: number; min: number; max?: number }
}

export const FIELDS: Record<SettingGroup, Field[]> = {
  editTool: [
    {
      name: 'diagnosticsOnEdit',
      en: ['Report new problems', 'Tells the model what an edit or a write broke.'],
      zh: ['报告新问题', '告诉模型一次编辑或写入引入了哪些问题。'],
    },
    {
      name: 'formatOnWrite',
      en: ['Format changes', "With the project's formatter. You are asked before code from a workspace runs."],
      zh: ['格式化改动', '使用项目的格式化工具。运行工作区中的代码之前会先询问你。'],
    },
    {
      name: 'fuzzyMatch',
      en: ['Forgive layout', 'Finds quoted text whose indentation or quotation marks differ.'],
      zh: ['容忍排版差异', '即使缩进或引号不同，也能找到所引用的文本。'],
    },
    {
      name: 'mode',
      choices: ['auto', 'replace', 'patch', 'apply_patch', 'hashline'],
      en: ['Form of edits', 'With auto, the model chooses for each call.'],
      zh: ['编辑形式', '选择 auto 时，由模型在每次调用时决定。'],
    },
    {
      name: 'lspTimeoutMs',
      number: { unit: SECOND, min: 0.1, max: 60 },
      en: ['Wait for a language server (seconds)', 'After that, only the syntax is checked.'],
      zh: ['等待语言服务器（秒）', '超时后只检查语法。'],
    },
  ],
  checkpoints: [
    {
      name: 'quotaBytes',
      number: { unit: MIB, min: 1 },
      en: ['Disk space (MiB)', 'For all workspaces. Beyond it, the oldest checkpoints are deleted.'],
      zh: ['磁盘空间（MiB）', '所有工作区共用。超出后会删除最早的检查点。'],
    },
    {
      name: 'maxFileBytes',
      number: { unit: MIB, min: 0.001, max: 512 },
      en: ['Largest file (MiB)', 'Undo cannot restore a larger one.'],
      zh: ['单个文件上限（MiB）', '撤销无法恢复更大的文件。'],
    },
    {
      name: 'maxWorkspaceBytes',
      number: { unit: MIB, min: 1 },
      en: ['Largest workspace (MiB)', 'A larger one gets no checkpoints.'],
      zh: ['工作区大小上限（MiB）', '更大的工作区不会有检查点。'],
    },
    {
      name: 'maxFiles',
      number: { unit: 1, min: 1 },
      en: ['Most files in a workspace', 'One with more gets no checkpoints.'],
      zh: ['工作区文件数上限', '文件更多的工作区不会有检查点。'],
    },
    {
      name: 'timeoutMs',
      number: { unit: SECOND, min: 0.1, max: 3600 },
      en: ['Wait for a checkpoint (seconds)', 'After that, the turn goes on without one.'],
      zh: ['等待检查点（秒）', '超时后，这一轮会在没有检查点的情况下继续。'],
    },
  ],
}
