// Frames around the app: the tab, and dialogs that a button opens.
import type { Block } from '../../workers/engine/format/events.ts'
import type { Bridge, BridgedFrame } from '../services/bridge.ts'
import type { ClientAdapter } from './adapter.ts'

/** Opens a session with `content` of a prompt in `from` added to its composer. */
export async function openWithPrompt(dsh: ClientAdapter, sessionId: string, from: string, content: Block[]) {
  const added = await dsh.draftOf(from, content)
  await dsh.openSession(sessionId)
  const composer = dsh.composer(sessionId)
  const { text, images } = composer.read()
  composer.write({ text: [text, added.text].filter(Boolean).join('\n\n'), images: [...images, ...added.images] })
  composer.focus()
}

export function createFrame(dsh: ClientAdapter, sessionId: string, dialog?: Bridge['dialog']) {
  const frame: BridgedFrame = document.createElement('iframe')
  frame.title = 'Message Forge'
  frame.className = 'forge-frame'
  frame.src = `${dsh.appUrl ?? ''}?theme=${dsh.theme.get()}&lang=${dsh.language.get()}`
  frame.messageForge = {
    dialog,
    call: dsh.call,
    surroundings: () => ({
      sessionId,
      theme: dsh.theme.get(),
      language: dsh.language.get(),
      running: dsh.isRunning(sessionId),
    }),
    watch(listener) {
      const stops = [
        dsh.theme.subscribe(listener),
        dsh.language.subscribe(listener),
        dsh.watchSession(sessionId, listener),
      ]
      return () => stops.forEach((stop) => stop())
    },
    openSession: (id, prefill) => (prefill ? openWithPrompt(dsh, id, sessionId, prefill) : dsh.openSession(id)),
  }
  return frame
}

/**
 * Shows one of the app's `dialog` screens, which finds `params` in `bridge.dialog`. Resolves with what the screen
 * closes with, or with nothing if the user dismisses it.
 */
export function openDialog<Result>(dsh: ClientAdapter, sessionId: string, screen: string, params?: unknown) {
  return new Promise<Result | undefined>((resolve) => {
    const dialog = Object.assign(document.createElement('dialog'), {
      className: 'forge-dialog',
      ariaLabel: 'Message Forge',
    })
    function close(result?: unknown) {
      resolve(result as Result | undefined)
      dialog.close()
      dialog.remove()
    }
    dialog.onclose = () => close()
    dialog.onclick = () => close()
    dialog.append(createFrame(dsh, sessionId, { screen, params, close }))
    document.body.append(dialog)
    dialog.showModal()
  })
}
