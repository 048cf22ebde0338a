// The model's script travels inside the prompt: after `@@` comes a JSON array, one step per request of that turn.
// A prompt without a script is echoed as "You said: ...".

export interface Step {
  text?: string
  reasoning?: string
  tools?: [name: string, args: unknown][]
  /** Code points per streamed piece (6), and milliseconds between pieces (2). */
  chunk?: number
  delay?: number
  /** Answer with this HTTP error. 400 fails the turn at once. */
  status?: number
  /** Cut the socket, or keep it open, after the content. DSH retries a cut stream for about 16 s. */
  drop?: boolean
  hang?: boolean
  /** With status, drop or hang: misbehave only for this many attempts. */
  times?: number
  /** Overrides finish_reason, for example with "length". */
  finish?: string
}

export interface ChatMessage {
  role: 'system' | 'user' | 'assistant' | 'tool'
  content: string | { text?: string }[] | null
  tool_calls?: { id: string; function: { name: string; arguments: string } }[]
  tool_call_id?: string
}

export const scripted = (prompt: string, ...steps: Step[]) => `${prompt} @@${JSON.stringify(steps)}`

export const textOf = ({ content }: ChatMessage) =>
  typeof content === 'string' ? content : (content ?? []).map((part) => part.text ?? '').join('')

/** DSH sends its own context notes with the user role, often after the person's prompt. */
export const isContextNote = (message: ChatMessage) =>
  /^(<system-reminder>|Current runtime context|Time sampled while|Your parent agent id|The working directory changed)/.test(
    textOf(message),
  )

/** The step that answers these messages, and a key that is the same for every attempt at it. */
export function nextStep(messages: ChatMessage[]): { key: string; step: Step } {
  const promptAt = messages.findLastIndex((message) => message.role === 'user' && !isContextNote(message))
  const prompt = promptAt < 0 ? '' : textOf(messages[promptAt])
  const scriptAt = prompt.indexOf('@@')
  if (scriptAt < 0) return { key: prompt, step: { text: `You said: ${prompt}` } }
  const index = messages.slice(promptAt).filter((message) => message.role === 'assistant').length
  return { key: `${index}:${prompt}`, step: JSON.parse(prompt.slice(scriptAt + 2))[index] ?? { text: 'Done.' } }
}
