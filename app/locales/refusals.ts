import type { Impact, RefusalCode, Release } from '../../workers/engine/api/codes.ts'
import { fill } from '../../workers/engine/api/language.ts'
import {
  IMPACT_TEXTS,
  impactKey,
  type ImpactTexts,
  REFUSAL_TEXTS,
  RELEASE_NAMES,
} from '../../workers/engine/api/texts.ts'
import type { Refusal } from '../../workers/engine/api/types.ts'
import { inLanguage } from './i18n.ts'

const REFUSALS_ZH: Record<RefusalCode, string> = {
  empty: '文件是空的，里面没有会话。',
  'all-zeros': '文件里全是零字节，会话内容已不存在。',
  'other-format': '这是 {format} 文件，不是 DSH 会话日志。',
  'other-json': '文件内容是 JSON，但不是 DSH 会话日志：既没有会话头，也没有 DSH 事件。',
  'not-a-log': '这不是 DSH 会话日志，或者日志已完全损毁：读不出会话头，也读不出任何事件。',
  'bad-archive': '这个压缩包不是可读取的 DSH 导出文件：{reason}。',
  'too-large': '文件解压后超过 2 GiB 的上限。',
  'gzip-bomb': '此 gzip 文件解压后超过自身大小的 {ratio} 倍，DSH 日志不会如此。',
  'frame-too-large': '单个压缩帧解压后超过 1 GiB 的上限。请先用 zstd -d 解压。',
  'row-too-large': '第 {line} 行超过 256 MiB 的上限。',
  'too-deep': '文件嵌套超过 {limit} 层，DSH 日志不会如此。',
  'unknown-version': '日志的格式版本是 {version}。目前只认识版本 0 到 4，因此不会改写它。',
  'relative-cwd': '工作目录“{cwd}”不是绝对路径。',
  'no-cwd': '日志中已找不到工作目录，而 DSH 不会列出没有工作目录的会话。请填写它。',
  'no-id': '日志丢失了自己的 ID，也就是会话文件夹的名称。请填写它，或改为生成新会话。',
  'nothing-recovered':
    '无法找回任何消息：保存它们的行都已无法读取（{code}，共 {count} 处）。请在会话文件夹中查找旧格式文件或备份。',
  'bad-page': '这个网页里没有会话。只能打开由 Message Forge 分享的页面。',
  'newer-page': '这个页面由更新版本的 Message Forge 分享（页面格式 {version}）。请升级后再打开。',
  'nothing-to-share': '没有可分享的轮次。',
  'secret-left': '生成的文件里仍有应当遮盖的内容，因此不予提供。',
  'unverified-output': '结果未通过自检（第 {line} 行，{code}），因此不予提供。',
  'edit-gone': '被编辑的消息已不在模型的上下文中，可能已被压缩。请重置该修改。',
  'edit-changed': '消息在编辑之后发生了变化。请重置该修改，再重新编辑。',
  'edit-empty': '消息不能为空。如需去掉，请将它排除。',
  'edit-summary': '摘要代表着更早的消息，可以编辑，但不能排除。',
  'edit-reasoning': '调用工具的回复必须保留思考过程。请改为编辑思考过程，或同时排除这些调用。',
  'not-compacted': '所选消息并未被此会话的压缩隐藏，请重新选择。',
  'hidden-since': '另一个插件之后替换了这部分对话，因此无法找回这些消息。',
  'edit-route': '服务商和模型不能为空。',
  'edit-usage': '用量必须包含输入和输出数，且每项都是不小于 0 的整数。',
  'edit-tool-name': '工具名称须由 1 到 128 个字母、数字、连字符或下划线组成。',
  'edit-arguments': '参数不是 JSON 对象：{reason}',
  'draft-empty': '草稿需要包含回复或工具调用。',
  'draft-result': '草稿中的每个工具调用都需要结果。',
}

const IMPACTS_ZH: ImpactTexts = {
  startup: 'DSH 无法启动',
  'startup 0.2': 'DSH 启动后没有任何工作区和会话',
  unlisted: 'DSH 的列表中不会出现此会话',
  load: '会话无法加载',
  continue: '会话能加载，但无法继续',
  loss: 'DSH 加载时会丢掉部分内容',
  upgrade: '会话能加载，但 DSH 0.2 会拒绝它',
  risk: '目前可用，但换了服务商或 DSH 就未必',
  none: '对 DSH 没有影响',
}

export const refusalText = ({ code, params }: Refusal) =>
  fill(inLanguage({ en: REFUSAL_TEXTS, zh: REFUSALS_ZH })[code], params)

export const impactText = ({ impact, release }: { impact: Impact; release?: Release }) =>
  inLanguage({ en: IMPACT_TEXTS, zh: IMPACTS_ZH })[impactKey(impact, release)]

/** With the DSH that it is true of. */
export const effectText = (verdict: { impact: Impact; release: Release }) =>
  fill(inLanguage({ en: 'In {dsh}: {effect}.', zh: '在 {dsh} 中：{effect}。' }), {
    dsh: RELEASE_NAMES[verdict.release],
    effect: impactText(verdict),
  })
