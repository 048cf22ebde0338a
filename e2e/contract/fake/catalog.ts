// Stands in for @deepseek-ai/dsh-session-format-catalog. The steps to v3 are DSH's own.
import { liftToV4 } from '../../corpus/log.ts'
import { restore } from '../../judge/dsh-packages.ts'

const VERSION = Number(new URL(import.meta.url).searchParams.get('version'))

const catalog = {
  createRestore(stored) {
    const rows = []
    function finish() {
      const { header, events } = JSON.parse(JSON.stringify(restore(stored, rows)))
      if (VERSION === 4) events.forEach(liftToV4)
      return { header: { ...header, version: VERSION }, events }
    }
    return { decodeRow: (row) => rows.push(row), finish }
  },
}

// From v4, the plain catalog refuses to upgrade a log.
export const sessionFormatCatalog = VERSION < 4 ? catalog : undefined
export const createSessionFormatCatalogWithChildren = VERSION < 4 ? undefined : () => catalog
