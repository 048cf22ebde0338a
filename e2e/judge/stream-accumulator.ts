// DSH's v1-to-v2 step wants this class from a dsh-llm newer than the pinned one. It only repacks stream chunks,
// so one record per chunk is enough: the step merges neighbours itself.
export class AssistantStreamAccumulator {
  #records = []

  push({ time, chunk }) {
    const run = { time0: time, index: chunk.index, dt: [] }
    if (chunk.type === 'text-delta' || chunk.type === 'reasoning-delta') {
      this.#records.push({ type: chunk.type.replace('delta', 'chunks'), ...run, texts: [chunk.text] })
    } else if (chunk.type === 'tool-call-delta' && chunk.id && chunk.name !== '') {
      const name = 'name' in chunk && { name: chunk.name }
      this.#records.push({ type: 'tool-call-chunks', ...run, id: chunk.id, ...name, args: [chunk.argumentsDelta] })
    } else {
      this.#records.push({ type: 'chunk', time, chunk })
    }
  }

  snapshot() {
    return this.#records
  }
}
