import { constructFromEvents, parseEvents, YAMLException } from 'js-yaml'
import { type Fault, stoppedAt } from './fault.ts'

/** Helm and Jinja. `${{ }}` is an ordinary string, as in GitHub's workflows. */
const TEMPLATE = /(?:^|[:-] )[ \t]*\{[{%]/m

export function yamlFaults(body: string): Fault[] {
  try {
    // A tag such as `!Ref` means something only to the file's reader.
    const events = parseEvents(body, {}).map((event) =>
      'tagStart' in event ? { ...event, tagStart: -1, tagEnd: -1 } : event,
    )
    constructFromEvents(events, { source: body })
    return []
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error
    if (TEMPLATE.test(body)) throw new Error('the file is a template', { cause: error })
    // A list or a map may be a key in YAML, though not in JavaScript.
    if (/complex key/.test(error.reason)) return []
    return [stoppedAt(error.mark?.position ?? 0, error.reason)]
  }
}
