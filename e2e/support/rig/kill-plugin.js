// A DSH plugin for tests. It kills DSH once the files of the session called `doomed` have left the sessions folder.
export const name = 'kill'
export const inject = ['sessionPersistence']

export function apply(ctx) {
  let removals = 0
  // The first is DSH's own, when the session is unloaded.
  ctx.on('api-session/removed', (id) => id === 'doomed' && ++removals === 2 && process.kill(process.pid, 'SIGKILL'))
}
