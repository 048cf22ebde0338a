// What shows in place of an iframe if DSH's shell does not load the app into it.
import type { ClientAdapter } from './adapter.ts'

const TEXTS = {
  en: [
    'This DSH cannot show the workbench here',
    'Run this in a terminal, and give the workbench a log from .dsh/sessions in your home folder:',
  ],
  zh: ['此 DSH 无法在这里显示工作台', '请在终端运行以下命令，再把主目录下 .dsh/sessions 中的日志交给工作台：'],
} as const

const UNREACHABLE = {
  en: ['DSH is not answering', 'Nothing was changed. Start DSH if it has stopped, and reload its page.'],
  zh: ['DSH 没有响应', '未做任何更改。如果 DSH 已停止，请先启动，然后刷新页面。'],
} as const

async function explain(dsh: ClientAdapter, iframe: HTMLIFrameElement) {
  const status = await dsh.call('status.get', {})
  const isDown = !status.ok && status.refusal.code === 'unreachable'
  const [title, advice] = (isDown ? UNREACHABLE : TEXTS)[dsh.language.get()]
  const command = `${status.ok ? `node "${status.value.program}"` : 'message-forge'} open`
  const element = (tag: string, textContent: string) => Object.assign(document.createElement(tag), { textContent })
  const note = Object.assign(document.createElement('div'), { className: 'forge-no-app' })
  note.append(element('h3', title), element('p', advice), isDown ? '' : element('pre', command))
  // Inside a dialog, a click that reaches the dialog closes it.
  note.onclick = (event) => event.stopPropagation()
  iframe.style.display = 'none'
  iframe.after(note)
}

export const hasFailed = (iframe: HTMLIFrameElement) => iframe.style.display === 'none'

export function explainIfEmpty(dsh: ClientAdapter, iframe: HTMLIFrameElement) {
  iframe.addEventListener(
    'load',
    () => iframe.contentDocument?.title.includes('Message Forge') || void explain(dsh, iframe),
    { once: true },
  )
}
