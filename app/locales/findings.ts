import type { FindingCode } from '../../workers/engine/api/codes.ts'
import { FINDING_TEXTS, type FindingText, text } from '../../workers/engine/api/finding-texts.ts'
import { fill } from '../../workers/engine/api/language.ts'
import type { Finding } from '../../workers/engine/api/types.ts'
import { inLanguage } from './i18n.ts'

const SCRIPT = '由插件、导入工具或手工编辑写入。'
const LOST_ROWS = '部分行已丢失，或被插件、手工编辑改动过。'

// prettier-ignore
export const FINDING_TEXTS_ZH: Record<FindingCode, FindingText> = {
  'torn-tail': text('最后一次写入不完整', 'DSH 或机器在写入途中停止了。', '保留其中每个完整的行。', '最后一次写入中尚未落盘的部分。'),
  'zero-fill': text('有 {bytes} 个字节全是零', '磁盘已预留空间，但在写入前断电了。', '跳过这些零。', '本应写在这些零的位置上的行。'),
  'junk-bytes': text('有 {bytes} 个字节不属于日志', '磁盘故障或其他程序写入了此文件。', '跳过它们并继续读取。', '被杂乱字节覆盖的行。'),
  'mixed-encoding': text('未压缩的行与压缩的行混在一起', '某个脚本未经压缩就追加了内容。', '保留这些行并加以压缩。'),
  'skippable-frame': text('文件中有 DSH 不接受的帧', '压缩工具添加了元数据帧。', '去掉该帧。'),
  'header-frame': text('第一帧中不只有会话头', '日志被手工或插件重新压缩过。', '重新分帧。'),
  'unterminated-row': text('最后一行没有换行符', '被编辑器或脚本去掉了，或文件是在写入途中复制的。', '保留该行并补上换行符。'),
  'frame-recovered': text('有一帧损坏，可以完全还原', '少数比特在磁盘上或传输中发生了变化。', '还原该帧，并用校验和确认内容。'),
  'frame-unverified': text('有一帧能解码，但校验和不符', '部分字节在磁盘上或传输中发生了变化。', '保留仍能解析的行，并将对应卡片标为未通过校验。', '未通过校验的卡片中，个别字符可能有误。'),
  'frame-lost': text('有 {bytes} 个压缩字节无法解码', '写入被中断，或被磁盘损坏。', '从下一个完好的帧继续。', '{bytes} 个损坏字节中的行，除非日志别处还留有副本。'),
  wrapped: text('日志外面包了一层 {wrapper}', '它被再次压缩，或经由 shell、编辑器保存过。', '去掉外层。'),
  'lines-wrapped': text('记录被折成了多行', '终端、邮件程序或编辑器对文本做了折行。', '把各行重新接上。', '被换成换行符的空格。'),
  'not-utf8': text('文本不是 UTF-8 编码', '它以 GBK 等其他编码保存，或有字节被改动。', '与 DSH 一样，用 U+FFFD 代替这些字节。如果知道原编码，请先转换：iconv -f GBK -t UTF-8。', '不是 UTF-8 编码的那些字符。'),
  'text-layout': text('文本不是每行一条记录', '编辑器或格式化工具添加了字节顺序标记、空行或缩进。', '改为每行一条记录。'),
  'wrong-name': text('文件名 {name} 与内容不符', '文件被重命名、压缩或解压过。', '写为 {expected}。'),
  misplaced: text('文件放错了文件夹', '会话文件夹被复制、移动或重命名过。', '给出正确位置。此 ID 对应的是 {expected}。'),
  'flat-file': text('文件直接放在了项目文件夹中', '它被放在各会话文件夹的旁边，而不是里面。', '写入它自己的文件夹。'),
  'wrong-encoding': text('DSH 未设置为读取 {suffix} 文件', '日志在会话文件夹内被解压或压缩过。', '按 DSH 保存日志的方式写入。'),
  'duplicate-id': text('另一个会话使用了相同的 ID', '会话被复制到了另一个项目。', '给它一个自己的 ID。'),
  'not-a-file': text('DSH 需要的是文件，这里却是文件夹', '解压工具创建了一个同名文件夹。', '不修复。请自行给此文件夹的名称加上 .bak。'),
  'unread-place': text('DSH 不会在这里查找日志', '它的文件名不对，或所在层级过深、过浅。', '写到 DSH 会查找的位置。'),

  'header-lost': text('会话头丢失', '文件开头损坏或被截掉了。', '根据各行、文件名和文件夹重建。', '预设，以及其他日志也无从得知的父会话关联。'),
  'header-fields': text('会话头字段“{field}”缺失或不被允许', '会话头由其他工具或其他版本的 DSH 写入。', '填入默认值，或去掉该字段。'),
  'seed-boundary': text('分支边界有误', LOST_ROWS, '使用残存的标记，否则视为非分支会话。'),
  'preset-retired': text('预设“code”已不存在', 'DSH 给它改了名。', '改用新名称“ptc”。'),
  'unknown-version': text('无法识别格式版本 {version}', '此日志由更新的 DSH 或其衍生版本写入。', '不修复。将尽量显示其内容，但不会改写。'),

  'row-broken': text('有一行无法读取', '它被截断或覆盖了。', '只丢弃该行；若留有副本，则据此恢复其消息。', '第 {line} 行。'),
  'rows-glued': text('多条记录挤在同一行', '某次写入缺少换行符。', '将它们分开。'),
  'packed-row': text('打包的流式片段行格式有误', LOST_ROWS, '加以修补；若其中没有文本则丢弃。', '最多只丢失这些片段的时间信息。'),
  envelope: text('事件的“{field}”字段有误', SCRIPT, '更正或去掉该字段。'),

  'stale-closers': text('另一个 DSH 关闭了仍在运行的会话', '两个进程同时打开了此会话。', '丢弃它写入的 {count} 行结束记录，保留真正的记录。'),
  'two-writers': text('两个写入者各自续写了会话', '两个进程同时打开了此会话，并且都继续了下去。', '两个分支都保留，先后排列。'),
  'writer-guessed': text('事件 {seq} 之后的消息顺序是推测的', '两个写入者停在同一位置，日志无法表明后续内容各由谁写入。', '保留所有消息。请核对此后的提示词与回复是否对应。'),
  'repeated-events': text('有事件存了两次', '重启后被再次写入，或两份副本被拼接在一起。', '去掉重复的事件（{count} 个）。'),
  'out-of-order': text('事件顺序错乱', '写入的先后顺序有误，或编号被改动过。', '重新排序。'),
  'seq-gap': text('本应是事件 {expected} 的位置出现了事件 {got}', '日志缺了一段，或计数器跳号了。', '保留两侧内容并重新编号。', '从事件 {expected} 起的 {count} 个事件（如果它们确实写入过）。'),
  'wrong-references': text('{type} 事件引用了错误的事件', '日志被重新编号，但引用没有随之更新。', '根据结构推算引用。'),
  'seq-ranges': text('引用被写成了区间', 'DSH 0.1.2 的这种写法，0.1.0 无法读取。', '改写为普通列表。'),

  'message-id': text('消息没有自己的 ID', SCRIPT, '采用其副本的 ID，或新建一个。'),
  'message-shape': text('消息缺少有效的“{field}”', SCRIPT, '根据日志其余部分补全。作者不明的消息会记为注入的上下文，绝不会记成你。'),
  'missing-stream': text('回复没有有效的流', SCRIPT, '补一个空的流。'),
  'call-unnamed': text('工具调用没有 ID 或名称', '服务商返回的就是这样。', '从副本中获取；否则新建 ID，并使用名称 unknown_tool。'),
  'call-id-repeated': text('工具调用 ID {id} 被用了两次', '服务商重复使用了它。', '给后一次调用改名；若它只是未运行的副本则丢弃。'),
  'call-unanswered': text('工具调用 {id} 没有结果', 'DSH 在运行它时崩溃了，或结果已丢失。', '补一条错误结果，如实说明情况。', '工具调用 {id} 的输出。'),
  'call-incomplete': text('工具调用 {id} 的记录互不一致', LOST_ROWS, '根据另一条记录重建缺失或错乱的记录。'),
  'result-unpaired': text('工具结果没有指明对应的调用', LOST_ROWS, '与其调用配对；若调用已不存在，则把输出保留为注入的上下文。'),
  'result-separated': text('工具调用与结果之间夹着一条消息', SCRIPT, '把它移到结果之后。'),
  'arguments-not-json': text('工具调用 {id} 的参数不是 JSON', '模型的输出被截断了。', '把文本包进一个 JSON 对象。'),
  'lone-surrogate': text('消息中有半个字符', '文本在表情符号中间被截断。', '用 U+FFFD 替换这半个字符。'),
  'reply-citation': text('回复引用了错误的流式片段', '它被重试过，或部分片段已丢失。', '只引用它自己的片段，或不引用。'),
  'stray-stream': text('回复与其流式记录不一致', '其中之一被修改或损坏。', '保留回复，不再关联其流式记录。'),
  'reply-rebuilt': text('有一条回复只剩流式片段', '它自己的那一行已丢失。', '根据片段重建；片段不全时标为已中断。'),
  'prompt-restored': text('有一条提示词只留在队列里', '它自己的那一行已丢失。', '根据队列记录恢复。'),

  'empty-message': text('有一条消息是空的', '插件或客户端就是这样发送的，或模型什么也没说。', '在空的提示或结果中放入一条说明，并去掉空白文本。'),
  'reasoning-only': text('有一条回复只有思考过程', '模型在作答之前就停止了，或被中止。', '把思考过程变为回复的正文。'),
  'reasoning-missing': text('有一条回复调用了工具，却没有思考过程', '它由另一个模型写出，而当前模型要求每次调用前都有思考过程。', '补上一段空白的思考过程。'),
  'misplaced-block': text('消息中含有不该出现的“{block}”块', '由插件写入，或 DSH 把子代理的回复复制进了通知。', '把它变为文本。'),
  stuck: text('自第 {turn} 轮起，每次请求都失败', '每次请求都会重发整段对话，连同这里列出的问题。', '修复这些问题，并把失败的轮次标为已修复。'),
  'keeps-failing': text('自第 {turn} 轮起，每次请求都失败', '没有规则能解释原因。问题可能在首次失败之前的几条消息里，也可能在模型或其设置。', '不修复。请编辑或排除开始出错处的卡片，或换一个模型。'),
  overflow: text('自第 {turn} 轮起，对话超出了模型的容量', '它比上下文窗口更长。', '不修复。请截短或排除最大的卡片。'),
  'account-refused': text('自第 {turn} 轮起，服务商拒绝了你的账户', '问题在于密钥、余额或所选的服务商，而不在会话。', '无需修复。请检查 DSH 的设置。'),

  'open-turn': text('最后一轮尚未结束', '它仍在运行，或 DSH 在此期间被停止。', '按 DSH 的方式结束它，并保留已输出一部分的回复。'),
  'not-closed': text('有轮次或步骤没有结束', LOST_ROWS, '将其结束。'),
  'not-opened': text('{type} 事件不在任何进行中的轮次或步骤内', LOST_ROWS, '为它开启一个，或丢弃多余的结束记录。'),
  'turn-numbers': text('轮次或步骤的编号不连续', '部分轮次已丢失，或插件自行写入了轮次。', '重新编号。'),
  'early-turn-end': text('轮次在结束之后仍在继续', '另一个进程过早地结束了它。', '丢弃过早的结束记录。'),
  'turn-reason': text('轮次结束时没有有效的原因', SCRIPT, '记为已中断。', '某一轮结束的真正原因。'),
  'assistant-replacement': text('有回复替换了之前的消息', '撤销或编辑类插件的这种写法，DSH 无法压缩或升级。', '改为注入的上下文。被它隐藏的内容仍然隐藏。'),
  'outside-turn': text('{type} 事件位于两轮之间', '插件或后台任务写得太晚。', '把它移入某一轮。'),
  'before-first-step': text('有消息出现在第一个步骤之前', '由导入工具或早期的 DSH 写在那里。', '把它移入第一个步骤。'),
  'system-head': text('系统提示词不是第一条消息', LOST_ROWS, '把它放到最前，或补一条空的，由 DSH 在下次请求时填入。'),
  'sub-call': text('子调用 {id} 的记录无法配对', '其 ID 被重复使用，或有一行丢失。', '给后一对改名，或重建缺失的记录。'),
  'retry-chain': text('重试的编号有误', '计数被重置，或部分行已丢失。', '重新编号，并丢弃不属于任何请求的记录。'),
  'title-citation': text('标题引用了不是提示词的事件', LOST_ROWS, '保留有效的引用；若一个都没有，则记为你自己设置的标题。'),
  command: text('命令 {id} 的记录无法配对', LOST_ROWS, '给重复的改名，或丢弃没有开始的结束记录。'),
  replacement: text('替换记录与它隐藏的内容不符', LOST_ROWS, '按留存的消息加以调整。被它隐藏的内容仍然隐藏。'),
  compaction: text('有一次压缩不完整', 'DSH 在压缩途中停止，或部分行已丢失。', '根据留存的内容补全，或记为失败。'),
  'token-claim': text('压缩声称隐藏了 {got} 个 token，而 DSH 只统计到 {expected} 个', '消息被手动删除或缩短，或插件替换消息时没有记录其用量。', '调低这个数字。消息本身不变。'),
  queue: text('提示词队列对不上', '某次入队或出队记录丢失，常由其他修复工具造成。', '重新对齐，确保已回答的提示词不会再次运行。'),

  'unknown-event': text('无法识别事件类型 {type}', '插件写入了自己的事件。在 v4 日志中，也可能来自更新的 DSH。', '标为可忽略，任何 DSH 都能接受。v3 之前的格式无法保留它，会移入本报告。'),
  'ignorable-event': text('插件事件 {type} 妨碍升级', '插件写入了自己的事件。', '移入本报告。'),
  'newer-event': text('事件 {type} 来自更新的 DSH', '此会话曾在更新的 DSH 中打开，0.1.0 不认识该事件。', '标为可忽略。'),
  'invalid-field': text('{type} 事件含有 DSH 拒绝的字段“{field}”', '由插件或早期的 DSH 写入。', '更正该字段，或移入本报告。'),
  'replay-state': text('回复以早期形式保存了服务商的状态', '早期的 DSH 就是这样写的。', '加以转换。'),
  'invalid-event': text('{type} 事件格式有误', SCRIPT, '移入本报告。', '格式有误的 {type} 事件对会话的作用。'),
  descriptor: text('子代理的描述符已过时或不完整', 'DSH 0.1.0 就是这样写的。', '升级到版本 3，并补上模式和标签。'),
  'source-kind': text('消息的来源“{kind}”不在已知之列', '插件自创了来源类型。', '记为来自同名插件。'),
  'old-spelling': text('{type} 事件是按其他格式版本写的', '由面向其他 DSH 版本的插件写入。', '加以转换。'),
  'very-large': text('会话非常大', '它有 {count} 个事件，DSH 打开时可能会卡住。', '无需修复。可以压缩它，或在新会话中继续。'),
}

const findingText = (code: FindingCode) => inLanguage({ en: FINDING_TEXTS, zh: FINDING_TEXTS_ZH })[code]

export function wordedFinding({ code, params }: Finding) {
  const { title, cause, repair, lost } = findingText(code)
  return {
    title: fill(title, params),
    cause: fill(cause, params),
    repair: fill(repair, params),
    lost: lost && fill(lost, params),
  }
}
