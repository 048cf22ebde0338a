// Iframes around the app: the tab, and dialogs that a button opens.
import type { Bridge, BridgedIframe } from '../services/bridge.ts'
import { copyStaged, ownerOfSession } from '../services/staged-storage.ts'
import type { ClientAdapter } from './adapter.ts'
import { lendLook } from './look.ts'
import { explainIfEmpty, hasFailed } from './no-app.ts'
import { countRestore } from './rollback/restores.ts'
import { typedIn } from './turns/editing.ts'
import { moveTo, moveToBranch } from './turns/move.ts'
import { reportStopped } from './turns/StoppedBanner.tsx'
import { TEXTS } from './turns/texts.ts'
import { noticeFor } from './NoticeBanner.tsx'

/** The app loads at once, and shows nothing until `session` says which session it is for, if any. */
export function createIframe(dsh: ClientAdapter, session: Promise<string | undefined>, dialog?: Bridge['dialog']) {
  let sessionId: string | undefined
  const iframe: BridgedIframe = document.createElement('iframe')
  iframe.title = 'Message Forge'
  iframe.src = `${dsh.appUrl}?theme=${dsh.theme.get()}&lang=${dsh.language.get()}`
  explainIfEmpty(dsh, iframe)
  /** The branch that Apply has made. The app opens it when it has handed over what is still staged. */
  let applied: { from: string; to: string } | undefined
  async function openSession(id: string, notice?: string) {
    const from = applied?.to === id ? applied.from : undefined
    noticeFor(id).set(notice ?? (from && TEXTS[dsh.language.get()].applied))
    await (from ? moveToBranch(dsh, from, id) : moveTo(dsh, id))
    if (dialog && !dialog.screen) dialog.close()
  }
  iframe.messageForge = {
    dialog,
    upcoming: {},
    whenShown: session.then((id) => {
      sessionId = id
      iframe.className = 'forge-iframe'
    }),
    call: dsh.call,
    hasComposer: dsh.hasComposer,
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
    openDialog: <Result>(screen: string | undefined, params: unknown) =>
      openDialog<Result>(dsh, sessionId, screen, params).finally(countRestore),
    lendLook,
    openSession,
    readPrompt: (id) => (dsh.hasComposer && id && id === dsh.shownSession() ? typedIn(dsh, id).text : ''),
    writePrompt: (id, text) => dsh.composer(id).write({ text, files: [] }),
    async applyEdits(request) {
      const answer = await ('summaryIds' in request
        ? dsh.call('edits.restore', request)
        : dsh.call('edits.apply', request))
      if (answer.ok && answer.value.ok) {
        const to = reportStopped({ stopped: [], ...answer.value.value })
        if (to !== request.sessionId) applied = { from: request.sessionId, to }
      }
      return answer
    },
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
  return iframe
}

/** DSH's page is left alone for this long before an iframe is started ahead. */
export const PAUSE_MS = 500

/** A closed dialog whose iframe is loading. `screen` is the one to fetch ahead, and any other can take its place. */
function startDialog(dsh: ClientAdapter, screen?: string) {
  const element = Object.assign(document.createElement('dialog'), { ariaLabel: 'Message Forge' })
  const session = Promise.withResolvers<string | undefined>()
  const result = Promise.withResolvers<unknown>()
  const dialog: NonNullable<Bridge['dialog']> = {
    screen,
    params: undefined,
    close(value) {
      result.resolve(value)
      element.close()
      element.remove()
    },
    grow: (pixels) => element.style.setProperty('--forge-height', `${element.offsetHeight + pixels}px`),
  }
  element.onclose = () => dialog.close()
  // The second click of a double click lands on the backdrop.
  element.onclick = ({ detail }) => detail < 2 && dialog.close()
  const iframe = element.appendChild(createIframe(dsh, session.promise, dialog))
  document.body.append(element)

  function show(sessionId: string | undefined, screen: string | undefined, params: unknown) {
    Object.assign(dialog, { screen, params })
    element.className = screen ? 'forge-dialog' : 'forge-dialog forge-workbench'
    element.dataset.screen = screen ?? ''
    session.resolve(sessionId)
    element.showModal()
    return result.promise
  }
  return { element, iframe, show }
}

let spare: ReturnType<typeof startDialog> | undefined
let timer: number | undefined

/** Starting the app takes longer than most screens need to draw, so the next dialog's is started out of sight. */
export function prepareDialog(dsh: ClientAdapter) {
  clearTimeout(timer)
  timer = window.setTimeout(() => (spare ??= startDialog(dsh, 'turn-changes')), PAUSE_MS)
}

function takeSpare(dsh: ClientAdapter) {
  const taken = spare
  spare = undefined
  if (!taken) return undefined
  prepareDialog(dsh)
  if (!hasFailed(taken.iframe)) return taken
  // DSH was out of reach then, and may be back.
  taken.element.remove()
  return undefined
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
  const { show } = (screen ? takeSpare(dsh) : undefined) ?? startDialog(dsh, screen)
  return show(sessionId, screen, params) as Promise<Result | undefined>
}

/** The whole app, on its list of sessions. */
export const openWorkbench = (dsh: ClientAdapter) => void openDialog(dsh, undefined)
