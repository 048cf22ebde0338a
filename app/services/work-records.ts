// Brings the drafts, or one session's staged edits, into agreement between IndexedDB and the Host.
// Whoever writes those records need not know of this: a change is noticed by the record's digest.
import { sha256 } from '@noble/hashes/sha2.js'
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js'
import { promisifyRequest } from 'idb-keyval'
import type { HeldRecord } from '../../plugin-host/protocol/work.ts'
import { database, keysUnder, logKey, write } from '../../workers/database.ts'
import { type Clock, clockWriter, hasSeenAll, mergeClocks } from '../../workers/engine/api/clocks.ts'
import { randomId } from '../../workers/engine/api/random-id.ts'
import { draftKey } from './drafts.ts'
import { callHost } from './host.ts'
import { ownerOfSession } from './staged-storage.ts'
import { settleConflict, type Work } from './work-conflicts.ts'

/** The scope of the drafts. That of staged edits is their owner. */
export const DRAFTS = 'drafts'
const STATE_VERSION = 1
const STATES = 'exchanged'

/** What the browser knows of a record beside its value. It holds no text. */
interface State {
  version: number
  clock: Clock
  digest: string
  isSent: boolean
}

const markChange = clockWriter(randomId())
const digestOf = (value: Work | null) => bytesToHex(sha256(utf8ToBytes(JSON.stringify(value))))
const prefixOf = (scope: string) => (scope === DRAFTS ? ['draft'] : logKey(scope, 'staged'))
const keysIn = (store: IDBObjectStore, range: IDBKeyRange) =>
  promisifyRequest(store.getAllKeys(range)) as Promise<string[][]>

/** By name, which is the rest of the key as JSON. */
async function recordsUnder<Value>(store: IDBObjectStore, prefix: string[]) {
  const range = keysUnder(...prefix)
  const [keys, values] = await Promise.all([
    keysIn(store, range),
    promisifyRequest(store.getAll(range) as IDBRequest<Value[]>),
  ])
  return new Map(keys.map((key, at) => [JSON.stringify(key.slice(prefix.length)), values[at] as Value]))
}

/** The scope's records within one transaction. What has changed since the last look gets a new clock. */
async function openScope(store: IDBObjectStore, scope: string) {
  const [valuePrefix, statePrefix] = [prefixOf(scope), [STATES, scope]]
  const [values, states] = await Promise.all([
    recordsUnder<Work>(store, valuePrefix),
    recordsUnder<State>(store, statePrefix),
  ])
  const keyOf = (prefix: string[], name: string) => [...prefix, ...(JSON.parse(name) as string[])]
  const valueOf = (name: string) => values.get(name) ?? null

  function setState(name: string, clock: Clock, isSent: boolean) {
    const state = { version: STATE_VERSION, clock, digest: digestOf(valueOf(name)), isSent }
    states.set(name, state)
    // Once the Host has a deletion, it alone remembers it.
    if (isSent && !values.has(name)) store.delete(keyOf(statePrefix, name))
    else store.put(state, keyOf(statePrefix, name))
  }

  function setValue(name: string, value: Work | null) {
    if (value) store.put(value, keyOf(valuePrefix, name))
    else store.delete(keyOf(valuePrefix, name))
    if (value) values.set(name, value)
    else values.delete(name)
  }

  for (const name of new Set([...values.keys(), ...states.keys()])) {
    const state = states.get(name)
    if (state?.digest !== digestOf(valueOf(name))) setState(name, markChange(state?.clock), false)
  }
  return { states, valueOf, setState, setValue }
}

/** One call to the Host. `isSettled` is false if the browser still has something to send. */
export async function syncRecords(scope: string) {
  const outcome = { isSettled: true, hasChanged: false, hasSetAside: false }
  let held: HeldRecord[] = []
  await write(async (store) => {
    const { states, valueOf } = await openScope(store, scope)
    held = [...states].map(
      ([name, { clock, isSent }]) => ({ name, clock, ...(!isSent && { value: valueOf(name) }) }) as HeldRecord,
    )
  })
  const differing = await callHost('work.sync', { scope, held })
  const sent = held.filter(({ value }) => value !== undefined)
  if (!differing.length && !sent.length) return outcome

  // The user, and other tabs, may have gone on meanwhile. So the records are read again.
  await write(async (store) => {
    const { states, valueOf, setState, setValue } = await openScope(store, scope)
    const refused = new Set(differing.map(({ name }) => name))
    for (const { name, clock } of sent) {
      const now = states.get(name)?.clock
      if (now && !refused.has(name) && hasSeenAll(clock, now)) setState(name, now, true)
    }
    for (const { name, clock, value } of differing) {
      const [own = {}, mine, theirs] = [states.get(name)?.clock, valueOf(name), value as Work | null]
      if (hasSeenAll(clock, own)) {
        setValue(name, theirs)
        setState(name, clock, true)
      } else if (hasSeenAll(own, clock)) setState(name, own, false)
      else {
        const { kept, setAside } = settleConflict(mine, theirs)
        setValue(name, kept)
        setState(name, markChange(mergeClocks(own, clock)), false)
        if (setAside) store.put(setAside, draftKey(setAside.id))
        outcome.hasSetAside ||= setAside !== undefined
      }
      outcome.hasChanged ||= JSON.stringify(mine) !== JSON.stringify(valueOf(name))
    }
    outcome.isSettled = [...states.values()].every(({ isSent }) => isSent)
  })
  return outcome
}

/** The scopes of which this browser holds anything, be it only a deletion to send. */
export const heldScopes = () =>
  database('readonly', async (store) => {
    const sessions = IDBKeyRange.bound(['log', ownerOfSession('')], ['log', ownerOfSession('\uffff')])
    const [logKeys, stateKeys] = await Promise.all([keysIn(store, sessions), keysIn(store, keysUnder(STATES))])
    const keys = [...logKeys.filter(([, , kind]) => kind === 'staged'), ...stateKeys]
    return [...new Set([DRAFTS, ...keys.map(([, scope = DRAFTS]) => scope)])]
  })
