import { reasonOf } from './reason.ts'

// `dsh web` does not print what plugins log.
export const warn = (what: string, error: unknown) => console.warn(`message-forge: ${what} failed: ${reasonOf(error)}`)

/** For work whose failure must not reach DSH. */
export function tryOrWarn(what: string, job: () => unknown) {
  try {
    job()
  } catch (error) {
    warn(what, error)
  }
}

export async function tryOrWarnAsync(what: string, job: () => unknown) {
  try {
    await job()
  } catch (error) {
    warn(what, error)
  }
}
