import { expect, onTestFinished, test } from 'vitest'
import { conversationOf, requestFaults } from './model-request.ts'
import { scripted } from './model-script.ts'
import { startModelServer } from './model-server.ts'

const text = (value) => ({ type: 'text', text: value })

test('the scripted model answers in the Messages protocol, and tests read the request as ever', async () => {
  const model = await startModelServer()
  onTestFinished(model.close)
  const prompt = scripted('Go.', { reasoning: 'Hm.', text: 'Reading it.', tools: [['read', { file_path: 'a' }]] })
  const messages = [
    { role: 'user', content: [text('Image 1'), { type: 'image', source: {} }, text('Look.')] },
    { role: 'assistant', content: [{ type: 'tool_use', id: 'c', name: 'bash', input: {} }] },
    {
      role: 'user',
      content: [
        { type: 'tool_result', tool_use_id: 'c', content: [text('ok')] },
        text(prompt),
        text('Current runtime context: none.'),
      ],
    },
  ]
  const body = JSON.stringify({
    model: 'm',
    system: 'Be brief.',
    messages,
    tools: [{ name: 'read', input_schema: {} }],
  })
  const stream = await (await fetch(`${model.url}/v1/messages`, { method: 'POST', body })).text()

  const sent = model.lastChat().messages
  expect(conversationOf(sent)).toEqual(['user: Look.', 'user: [image]', 'call: bash', 'tool: ok', 'user: Go.'])
  expect(requestFaults(sent)).toEqual([])
  const events = [...stream.matchAll(/^event: (\w+)\ndata: (.*)$/gm)].map(([, , data]) => JSON.parse(data))
  expect(events.map(({ type }) => type.replace('content_block_', '')).join(' ')).toMatch(
    /^message_start( start( delta)+ stop){3} message_delta message_stop$/,
  )
  const said = (index, field) =>
    events
      .filter((event) => event.index === index)
      .map(({ delta }) => delta?.[field] ?? '')
      .join('')
  expect([said(0, 'thinking'), said(1, 'text'), said(2, 'partial_json')]).toEqual([
    'Hm.',
    'Reading it.',
    '{"file_path":"a"}',
  ])
  expect(events.at(-2).delta.stop_reason).toBe('tool_use')
})
