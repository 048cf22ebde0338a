// One turn as a reader compares it with another.
export interface TranscriptPart {
  type: 'prompt' | 'reasoning' | 'reply' | 'call' | 'result' | 'error'
  /** A call's tool. */
  name?: string
  text: string
}

export interface Transcript {
  parts: TranscriptPart[]
  /** The kind of its end reason. A running turn has none. */
  reason?: string
  model?: string
  milliseconds: number
  outputTokens: number
}
