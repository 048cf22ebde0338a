// The least page that draws a plugin's slots: a list of sessions, a chat, a tab and a composer.
/* global fake, release, React, ReactDOM */
const { createElement: h, useState, useSyncExternalStore } = React
const { services, definitions, current, slotVersion, submit } = fake
const { slots, sessions, conversation } = services
const use = (store) => useSyncExternalStore(store.subscribe, store.getSnapshot)
const fillers = (name, props) => slots.entries(name).map(({ component }, key) => h(component, { ...props, key }))
function keyed(name, key, props) {
  const { component, inject } = slots.entries(name).find(({ options }) => options.key === key)
  return h(component, { ...inject?.(), ...props })
}

/** As in DSH, it has diffs only for a call with the stock arguments. */
function StockEditRow({ block, sign = release.isLatest ? '?' : '+' }) {
  const isStock = typeof JSON.parse(block.call.argsRaw).old_string === 'string'
  return h(
    'pre',
    null,
    isStock ? block.meta.diffs.map(({ path, newText }) => `${path}: ${sign}${newText}`).join('\n') : 'no diff',
  )
}
window.drawEdit = (block) =>
  ReactDOM.createRoot(document.body.appendChild(document.createElement('aside'))).render(
    keyed('tool.call.toolview', 'edit', { block }),
  )

function rowsOf(event, sessionId) {
  const said =
    event.surfaceOp === 'append' && (event.data.message ?? event.data).content.map(({ text }) => text).join('')
  const own = definitions.flatMap((definition) => {
    const { id } = definition.match(event) ?? {}
    if (!id) return []
    const node = definition.buildViewNode({ key: definition.kind + id, id, state: definition.start({}, { event }) })
    return [
      [node.anchorSeq, h('div', { key: node.key }, keyed('conversation.chat.node', node.kind, { sessionId, node }))],
    ]
  })
  return said ? [[event.seq, h('p', { key: event.seq }, said)], ...own] : own
}

function Composer({ binding }) {
  const { input, session } = binding
  const { draft, attachmentIds, notice } = use(input.state)
  const attach = ({ target }) =>
    input.addAttachments(
      conversation.createDrafts(session.sessionId, [...target.files], release.isLatest).map(({ id }) => id),
    )
  return h(
    'div',
    { 'data-composer-card': true },
    use(session.echoes).map((text) => h('p', { key: text }, `Sending ${text}`)),
    h('div', {
      role: 'textbox',
      contentEditable: true,
      ref: (box) => box && box.textContent !== draft && (box.textContent = draft),
      onInput: ({ target }) => input.setDraft(target.textContent),
    }),
    conversation
      .resolveDraftAttachments(attachmentIds)
      .map(({ id, file }) =>
        h('button', { key: id, onClick: () => input.removeAttachment(id) }, `Remove ${file.name}`),
      ),
    h('input', { type: 'file', onChange: attach }),
    h('button', { onClick: () => submit(binding) }, 'Send'),
    notice,
  )
}

function Conversation({ sessionId }) {
  const binding = sessions.binding(sessionId)
  const [isTab, setTab] = useState(false)
  const rows = use(binding.eventSource).flatMap((event) => rowsOf(event, sessionId))
  return h(
    'main',
    { 'data-session': sessionId },
    h('button', { role: 'tab', onClick: () => setTab(true) }, slots.entries('conversation.view')[0].options.label),
    isTab ? fillers('conversation.view', { sessionId }) : rows.sort(([a], [b]) => a - b).map(([, row]) => row),
    fillers('conversation.input.dock', { sessionId }),
    h(Composer, { binding }),
  )
}

function Page() {
  use(slotVersion)
  const sessionId = use(current)
  return h(
    'div',
    null,
    use(sessions.list).ids.map((id) => h('button', { key: id, onClick: () => current.set(id) }, id)),
    fillers('sidebar.footer.action', { wide: true }),
    sessionId && h(Conversation, { key: sessionId, sessionId }),
  )
}

const jsx = (type, { children, ...props }, key) => h(type, { ...props, key }, ...[children].flat())
const MODULES = {
  react: React,
  'react/jsx-runtime': { jsx, jsxs: jsx, Fragment: React.Fragment },
  '@deepseek-ai/dsh-client-ui-primitives': { Menu: ({ anchor }) => anchor },
}

/** A plugin reaches only the services that it injects, or asks for with `get`. */
const contextWith = (names) => ({
  ...Object.fromEntries(names.map((name) => [name, services[name]])),
  get: (name) => services[name],
  on: () => () => undefined,
  effect: (setUp) => setUp(),
  inject: (wanted, start) => wanted.every((name) => name in services) && start(contextWith(wanted)),
})

window.__ModuleLoader__ = {
  load({ factory }) {
    factory((name) => MODULES[name]).apply(contextWith([]))
    const needs = release.isLatest && { inject: () => ({ sign: '+' }) }
    slots.register({ name: 'tool.call.toolview', key: 'edit', locale: 'conversation', ...needs }, StockEditRow)
    ReactDOM.createRoot(document.querySelector('#root')).render(h(Page))
  },
}
