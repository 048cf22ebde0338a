import type { Translated } from '../../workers/engine/api/language.ts'
import { useRef, useState, useSyncExternalStore } from 'react'
import type { EndpointName, HostRequest } from '../../plugin-host/protocol/index.ts'
import type { ClientAdapter, Observable } from './adapter.ts'

export const useObserved = <Value>({ subscribe, get }: Observable<Value>) => useSyncExternalStore(subscribe, get)

export const useIsRunning = (dsh: ClientAdapter, sessionId: string) =>
  useSyncExternalStore(dsh.listVersion.subscribe, () => dsh.isRunning(sessionId))

/** Picks one feature's texts in DSH's language. */
export const useTexts = <Texts>(dsh: ClientAdapter, texts: Translated<Texts>) => texts[useObserved(dsh.language)]

/** Calls the Host, and throws a refusal in the user's language. */
export async function ask<Name extends EndpointName>(dsh: ClientAdapter, name: Name, request: HostRequest<Name>) {
  const answer = await dsh.call(name, request)
  if (!answer.ok) throw new Error(answer.refusal[dsh.language.get()])
  return answer.value
}

export const reasonOf = (error: unknown) => (error instanceof Error ? error.message : String(error))

/** Runs one job at a time, so a double click acts once, and keeps the reason why the last one failed. */
export function useAction() {
  const running = useRef(false)
  const [state, setState] = useState<{ busy: boolean; failure?: string }>({ busy: false })

  function run(job: () => Promise<unknown>) {
    if (running.current) return
    running.current = true
    setState({ busy: true })
    void job()
      .then(() => undefined, reasonOf)
      .then((failure) => {
        running.current = false
        setState({ busy: false, failure })
      })
  }
  return { ...state, run }
}
