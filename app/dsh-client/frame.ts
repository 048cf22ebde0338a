// Frames around the app: the tab, and dialogs that a button opens.
import type { Bridge, BridgedFrame } from '../services/bridge.ts'
import { copyStaged, ownerOfSession } from '../services/staged-storage.ts'
import type { ClientAdapter } from './adapter.ts'
import { explainIfEmpty } from './no-app.ts'

export function createFrame(dsh: ClientAdapter, sessionId: string | undefined, dialog?: Bridge['dialog']) {
  const frame: BridgedFrame = document.createElement('iframe')
  frame.title = 'Message Forge'
  frame.className = 'forge-frame'
  frame.src = `${dsh.appUrl}?theme=${dsh.theme.get()}&lang=${dsh.language.get()}`
  explainIfEmpty(dsh, frame)
  async function openSession(id: string) {
    await dsh.openSession(id)
    if (dialog && !dialog.screen) dialog.close()
  }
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
    openSession,
    async injectDrafts(request) {
      const answer = await dsh.call('edits.inject', request)
      const shownIn = answer.ok && answer.value.ok ? answer.value.value.sessionId : request.sessionId
      if (shownIn !== request.sessionId) {
        await copyStaged(ownerOfSession(request.sessionId), ownerOfSession(shownIn)).catch(console.error)
        await openSession(shownIn)
      }
      return answer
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
    const grow = (pixels: number) => dialog.style.setProperty('--forge-height', `${dialog.offsetHeight + pixels}px`)
    dialog.classList.toggle('forge-workbench', !screen)
    dialog.dataset.screen = screen ?? ''
    dialog.onclose = () => close()
    // The second click of a double click lands on the backdrop.
    dialog.onclick = ({ detail }) => detail < 2 && close()
    dialog.append(createFrame(dsh, sessionId, { screen, params, close, grow }))
    document.body.append(dialog)
    dialog.showModal()
  })
}

/** The whole app, on its list of sessions. */
export const openWorkbench = (dsh: ClientAdapter) => void openDialog(dsh, undefined)
