// The services of a newer DSH's page, from their published signatures. They poll the fake Host in place of a stream.
/* global release */
window.fake = (() => {
  function store(state) {
    const listeners = new Set()
    return {
      getSnapshot: () => state,
      subscribe: (listener) => (listeners.add(listener), () => listeners.delete(listener)),
      set(next) {
        if (JSON.stringify(next) === JSON.stringify(state)) return
        state = next
        for (const listener of [...listeners]) listener()
      },
    }
  }

  async function call(channel, method, payload) {
    const rpcId = crypto.randomUUID()
    const body = JSON.stringify({ type: 'client-request', rpcId, method, payload })
    const response = await fetch(`${channel}/${method}`.slice(1), {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body,
    })
    const answer = await response.json()
    if (answer.type !== 'server-response' || answer.rpcId !== rpcId) throw new Error('invalid server-response envelope')
    return answer.result
  }
  const remote = (method, request) => call('/api', method, { args: { request, _request: request } })

  class Session {
    echoes = store([])
    constructor(sessionId) {
      Object.assign(this, store({}), { sessionId })
    }
    beginSubmission({ text, onAccept, onRetire }) {
      this.echoes.set([text])
      this.retire = () => (this.echoes.set([]), onAccept?.(), onRetire({ reason: 'observed', attachments: [] }))
      return { requestId: crypto.randomUUID(), abandon: this.retire }
    }
    prompt(content, mode, _signal, requestId = crypto.randomUUID()) {
      return remote('session/prompt', { sessionId: this.sessionId, requestId, mode, content }).finally(this.retire)
    }
  }

  function inputOf() {
    const state = store({ draft: '', attachmentIds: [] })
    const change = (fields) => (state.set({ ...state.getSnapshot(), ...fields }), true)
    return {
      state,
      setDraft: (draft) => change({ draft }),
      addAttachments: (ids) => change({ attachmentIds: [...state.getSnapshot().attachmentIds, ...ids] }),
      removeAttachment: (id) =>
        change({ attachmentIds: state.getSnapshot().attachmentIds.filter((other) => other !== id) }),
      notify: (_, notice) => change({ notice }),
      ...(release.isLater && { focus: () => document.querySelector('[contenteditable]').focus() }),
    }
  }

  const bindings = new Map()
  const held = new Set()
  const current = store()
  const bind = (id) =>
    bindings.get(id) ?? bindings.set(id, { session: new Session(id), eventSource: store([]), input: inputOf() }).get(id)
  const binding = (id) => (!release.isLater || held.has(id) || id === current.getSnapshot() ? bind(id) : undefined)
  async function using(id, _, use) {
    held.add(id)
    return use({ binding: bind(id) }).finally(() => held.delete(id))
  }

  const drafts = new Map()
  class Conversation {
    input = { for: (scope) => scope.input }
    createDrafts(_, files, uploadsImages) {
      const added = files.map((file) => ({ id: crypto.randomUUID(), file, isUploaded: uploadsImages }))
      for (const draft of added) drafts.set(draft.id, draft)
      return added
    }
    resolveDraftAttachments = (ids) => ids.map((id) => drafts.get(id))
    releaseDraftAttachment = (id) => drafts.delete(id)
  }
  const conversation = new Conversation()
  const partOf = async ({ file, isUploaded }) =>
    file.type === 'image/png' && !isUploaded
      ? {
          type: 'image',
          mediaType: file.type,
          data: btoa(String.fromCharCode(...new Uint8Array(await file.arrayBuffer()))),
        }
      : { type: 'file', receiptId: 'receipt' }

  /**
   * Up to 0.1.7, DSH empties the composer at once, and fills it again unless the prompt is both taken and seen. Later,
   * it waits to be told that the prompt is taken.
   */
  async function submit({ session, input }) {
    const before = input.state.getSnapshot()
    const empty = () => input.state.set({ draft: '', attachmentIds: [] })
    if (!release.isLatest) empty()
    const { promise: retired, resolve: onRetire } = Promise.withResolvers()
    const { requestId } = session.beginSubmission({
      text: before.draft,
      onRetire,
      ...(release.isLatest && { onAccept: empty }),
    })
    const parts = await Promise.all(conversation.resolveDraftAttachments(before.attachmentIds).map(partOf))
    const { ok } = await session.prompt([...parts, { type: 'text', text: before.draft }], 'queue', undefined, requestId)
    if (!ok || (await retired).reason !== 'observed') input.state.set({ ...input.state.getSnapshot(), ...before })
  }

  const entries = []
  const slotVersion = store(0)
  const definitions = []
  const services = {
    conversation,
    connection: { rpc: { call } },
    theme: { getTheme: () => ({ active: { colorScheme: 'light' } }) },
    locale: { getLocale: () => ({ active: 'en' }) },
    uiConversation: { events: { register: (definition) => definitions.push(definition) } },
    uiWorkspace: release.isLater ? { openSession: current.set } : {},
    workspaces: { list: store({ archivedSessionIds: [] }) },
    sessions: {
      list: store({ ids: [], byId: {} }),
      binding,
      scope: binding,
      ...(release.isLater ? { using } : { open: current.set }),
    },
    slots: {
      inject: (_, register) => register(),
      entries: (name) =>
        entries
          .filter(({ options }) => options.name === name)
          .sort((a, b) => (a.options.priority ?? 0) - (b.options.priority ?? 0)),
      subscribe: (_, listener) => slotVersion.subscribe(() => queueMicrotask(listener)),
      register(options, component) {
        slotVersion.set(entries.push({ options, component, locale: options.locale, inject: options.inject }))
        return () => undefined
      },
    },
  }

  async function poll() {
    const { items } = (await remote('session/list', {})).value
    services.sessions.list.set({
      ids: items.map(({ sessionId }) => sessionId),
      byId: Object.fromEntries(items.map((item) => [item.sessionId, item])),
    })
    services.workspaces.list.set((await remote('fake/archive')).value)
    const sessionId = current.getSnapshot()
    if (!sessionId) return
    const page = (throughSeq) => remote('session/page', { address: { kind: 'session', sessionId }, throughSeq })
    const last = Number(/cursor (-?\d+)/.exec((await page(1e9)).error.message)[1])
    bind(sessionId).eventSource.set((await page(last)).value.records.map(({ event }) => event))
  }
  void (async () => {
    for (;;)
      await poll()
        .catch(() => undefined)
        .then(() => new Promise((resolve) => setTimeout(resolve, 50)))
  })()

  return { services, definitions, current, slotVersion, submit }
})()
