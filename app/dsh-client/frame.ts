// Frames around the app: the tab, and dialogs that a button opens.
import type { Block } from '../../workers/engine/format/events.ts'
import type { Bridge, BridgedFrame } from '../services/bridge.ts'
import type { ClientAdapter } from './adapter.ts'
import { draftOf } from './draft.ts'
import { explainIfEmpty } from './no-app.ts'

/** Opens a session with `content` of a prompt in `from` added to its composer. */
export async function openWithPrompt(dsh: ClientAdapter, sessionId: string, from: string, content: Block[]) {
  const added = await draftOf(dsh, from, content)
  await dsh.openSession(sessionId)
  const composer = dsh.composer(sessionId)
  const { text, images } = composer.read()
  composer.write({ text: [text, added.text].filter(Boolean).join('\n\n'), images: [...images, ...added.images] })
  composer.focus()
}

export function createFrame(dsh: ClientAdapter, sessionId: string | undefined, dialog?: Bridge['dialog']) {
  const frame: BridgedFrame = document.createElement('iframe')
  frame.title = 'Message Forge'
  frame.className = 'forge-frame'
  frame.src = `${dsh.appUrl}?theme=${dsh.theme.get()}&lang=${dsh.language.get()}`
  explainIfEmpty(dsh, frame)
  frame.messageForge = {
    dialog,
    call: dsh.call,
    surroundings: () => ({
      sessionId,
      theme: dsh.theme.get(),
      language: dsh.language.get(),
      running: sessionId !== undefined && dsh.isRunning(sessionId),
    }),
    watch(listener) {
      const stops = [
        dsh.theme.subscribe(listener),
        dsh.language.subscribe(listener),
        ...(sessionId ? [dsh.watchSession(sessionId, listener)] : []),
      ]
      return () => stops.forEach((stop) => stop())
    },
    openDialog: (screen, params) => openDialog(dsh, sessionId, screen, params),
    async openSession(id, prefill) {
      await (prefill ? openWithPrompt(dsh, id, sessionId ?? id, prefill) : dsh.openSession(id))
      if (dialog && !dialog.screen) dialog.close()
    },
  }
  return frame
}

/**
 * Shows one of the app's `dialog` screens, which finds `params` in `bridge.dialog`. Resolves with what the screen
 * closes with, or with nothing if the user dismisses it.
 */
export function openDialog<Result>(
  dsh: ClientAdapter,
  sessionId: string | undefined,
  screen?: string,
  params?: unknown,
) {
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
    dialog.classList.toggle('forge-workbench', !screen)
    dialog.onclose = () => close()
    // The second click of a double click lands on the backdrop.
    dialog.onclick = ({ detail }) => detail < 2 && close()
    dialog.append(createFrame(dsh, sessionId, { screen, params, close }))
    document.body.append(dialog)
    dialog.showModal()
  })
}

/** The whole app, on its list of sessions. */
export const openWorkbench = (dsh: ClientAdapter) => void openDialog(dsh, undefined)
