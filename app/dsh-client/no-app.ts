// What a frame shows if DSH's shell does not load the app into it.
const COMMAND = 'npx dsh-message-forge open'
const TEXTS = {
  en: [
    'This DSH cannot show the workbench here',
    'If DSH has restarted, reload its page. Otherwise run this in a terminal, and give the workbench a log from .dsh/sessions in your home folder:',
  ],
  zh: [
    '此 DSH 无法在这里显示工作台',
    '如果 DSH 刚重启过，请刷新页面。否则请在终端运行以下命令，再把主目录下 .dsh/sessions 中的日志交给工作台：',
  ],
} as const

export function explainIfEmpty(frame: HTMLIFrameElement, language: keyof typeof TEXTS) {
  const [title, advice] = TEXTS[language]
  frame.onload = () => {
    if (frame.contentDocument?.title.includes('Message Forge')) return
    const { color, font, colorScheme } = getComputedStyle(frame)
    frame.onload = () => Object.assign(frame.contentDocument?.documentElement.style ?? {}, { color, font, colorScheme })
    frame.srcdoc = `<main style="max-width:34em;margin:15vh auto 0;padding:0 16px"><h3>${title}</h3><p>${advice}</p><pre>${COMMAND}</pre></main>`
  }
}
