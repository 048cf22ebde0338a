// The problems that an edit or a write introduced, as its result tells them to the model.
import { useMemo } from 'react'
import type { ClientAdapter } from '../adapter.ts'
import { useTexts } from '../hooks.ts'

const FILE = /^(?:Updated|Created|Moved .+ to) (.+) \(\+\d+ -\d+\)|^Diagnostics in (.+?): /
const PROBLEM = /^(\d+):\d+ (error|warning) (.*)/
const UNLISTED = /^… (\d+) not listed/
const SHOWN_AT_ONCE = 3
const TEXTS = {
  en: { count: (count: number) => `${count} new ${count === 1 ? 'problem' : 'problems'}` },
  zh: { count: (count: number) => `${count} 个新问题` },
}

function problemsIn(result: string) {
  const problems: { place: string; severity?: string; message?: string }[] = []
  let [file, unlisted] = ['', 0]
  for (const line of result.split('\n')) {
    const [, changed, importer] = FILE.exec(line) ?? []
    file = changed ?? importer ?? file
    unlisted += Number(UNLISTED.exec(line)?.[1] ?? 0)
    const [, number, severity, message] = PROBLEM.exec(line) ?? []
    if (number) problems.push({ place: `${file}:${number}`, severity, message })
  }
  return { problems, count: problems.length + unlisted }
}

export function Problems({ dsh, result }: { dsh: ClientAdapter; result: string }) {
  const texts = useTexts(dsh, TEXTS)
  const { problems, count } = useMemo(() => problemsIn(result), [result])
  if (!count) return null
  return (
    <details className="forge-problems" open={count <= SHOWN_AT_ONCE}>
      <summary>{texts.count(count)}</summary>
      <ul>
        {problems.map(({ place, severity, message }, index) => (
          <li key={index} data-severity={severity}>
            <code>{place}</code> {message}
          </li>
        ))}
      </ul>
    </details>
  )
}
