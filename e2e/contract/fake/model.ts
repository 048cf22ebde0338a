// The fake's side of the Messages protocol.
function wireBlock(block) {
  switch (block.type) {
    case 'tool-result':
      return { type: 'tool_result', tool_use_id: block.toolCallId, content: block.content }
    case 'tool-call':
      return { type: 'tool_use', id: block.id, name: block.name, input: JSON.parse(block.arguments) }
    case 'reasoning':
      return { type: 'thinking', thinking: block.text }
    case 'file':
      return { type: 'text', text: `[file ${block.attachment.name}]` }
    default:
      return block
  }
}

const wireMessage = ({ role, content, toolCallId }) =>
  role === 'tool'
    ? { role: 'user', content: [wireBlock({ type: 'tool-result', toolCallId, content })] }
    : { role, content: content.map(wireBlock) }

/** The blocks of the model's reply. */
export async function ask(modelUrl: string, model: string, history, tools) {
  const messages = history.filter(({ role }) => role !== 'system').map(wireMessage)
  const response = await fetch(`${modelUrl}/v1/messages`, {
    method: 'POST',
    body: JSON.stringify({ model, messages, tools }),
  })
  const blocks = []
  for (const [, json] of (await response.text()).matchAll(/^data: (.*)$/gm)) {
    const { index, content_block: start, delta } = JSON.parse(json)
    if (start?.type === 'tool_use') blocks.push({ type: 'tool-call', id: start.id, name: start.name, arguments: '' })
    else if (start) blocks.push({ type: start.type === 'text' ? 'text' : 'reasoning', text: '' })
    else if (delta?.partial_json) blocks[index].arguments += delta.partial_json
    else if (index !== undefined && delta) blocks[index].text += delta.text ?? delta.thinking
  }
  return blocks
}
