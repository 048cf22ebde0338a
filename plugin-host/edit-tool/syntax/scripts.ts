import { parse, type ParserPlugin } from '@babel/parser'
import { type Fault, stoppedAt } from './fault.ts'

/** `name` ends as the file's would. `offset` is where the script begins in its file. */
export function scriptFaults(script: string, name: string, offset = 0): Fault[] {
  const plugins: ParserPlugin[] = ['decorators-legacy', 'decoratorAutoAccessors']
  if (/tsx?$/.test(name)) plugins.push(['typescript', { dts: /\.d\.[cm]?ts$/.test(name) }])
  if (!name.endsWith('ts')) plugins.push('jsx')
  try {
    const lenient = { allowReturnOutsideFunction: true, allowAwaitOutsideFunction: true, allowUndeclaredExports: true }
    parse(script, { sourceType: 'unambiguous', plugins, attachComment: false, ...lenient })
    return []
  } catch (error) {
    if (!(error instanceof SyntaxError && 'pos' in error)) throw error
    return [stoppedAt(offset + Number(error.pos), error.message.replace(/ \(\d+:\d+\)$/, ''))]
  }
}
