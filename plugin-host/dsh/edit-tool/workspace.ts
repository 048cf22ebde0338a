import { existsSync } from 'node:fs'
import { dirname, isAbsolute, join } from 'node:path'
import { isWithin, realPath } from '../../checkpoints/paths.ts'
import { readWhole } from './local-disk.ts'
import type { Config } from '../../edit-tool/config.ts'
import { Refusal } from '../../edit-tool/refusal.ts'
import { MAX_FILE_MIB } from '../../edit-tool/text/limits.ts'
import type { LocalFolder, Place, Workspace } from '../../edit-tool/workspace.ts'
import { type FileService, type Session, type Target } from './api.ts'
import type { Call } from './call.ts'
import { hasCode } from '../../reason.ts'
import { refuse } from './errors.ts'
import { mayRunCode } from './trust.ts'
import { Writer } from './writer.ts'

/** Whether the backend's paths are this machine's. DSH 0.2 says so; in 0.1.0 the class shows it. */
function isLocal(fs: FileService, path: string): boolean {
  if (fs.processPathFromHostPath) return fs.processPathFromHostPath(path) === path
  for (let type: unknown = fs; type; type = Object.getPrototypeOf(type)) {
    if (type.constructor.name === 'LocalFileSystem') return true
  }
  return false
}

interface Folder {
  real: string
  shown: string
  isLocal: boolean
}

const folders = new WeakMap<Session, Map<string | undefined, Folder>>()

/** Resolved once per session. It only shortens paths and roots servers; the paths in a call are resolved anew. */
async function folderOf({ agent: { session }, fs }: Call, cwd: string | undefined): Promise<Folder> {
  const known = folders.get(session) ?? new Map<string | undefined, Folder>()
  let folder = known.get(cwd)
  if (!folder) {
    const target = await fs.resolve('.', { cwd })
    const real = fs.processPath(target)
    folder = { real, shown: target.displayPath, isLocal: isLocal(fs, real) }
    folders.set(session, known.set(cwd, folder))
  }
  return folder
}

/** A session that has moved to a worktree, or out of its project, works on another project. */
function rootOf(directory: string, project: string): string {
  for (let folder = directory; folder !== project && folder !== dirname(folder); folder = dirname(folder)) {
    if (existsSync(join(folder, '.git'))) return folder
  }
  return isWithin(project, directory) ? project : directory
}

/** The session's files, as the editor sees them for one call. */
export async function openWorkspace(
  call: Call,
  { trustedWorkspaces }: Config,
  maxMib = MAX_FILE_MIB,
): Promise<Workspace> {
  const { ctx, agent, exec, fs } = call
  const { signal } = exec
  const project = agent.session.header.cwd
  const cwd = (await call.workingDirectory?.ensure(agent, signal)) ?? project
  const base = await folderOf(call, cwd)
  const { real: projectRoot, isLocal: local } = await folderOf(call, project)

  const targets = new Map<Place, Target>()
  const targetOf = (place: Place) => targets.get(place) ?? refuse(new Error(`${place.path} was not located`))
  const writer = new Writer(call, targetOf, targets)
  const shorten = (path: string) => {
    const folder = [base.real, base.shown].find(
      (each) => path.startsWith(each) && /[\\/]/.test(path.charAt(each.length)),
    )
    return folder ? path.slice(folder.length + 1) : path
  }

  const root = rootOf(base.real, projectRoot)
  const localFolder: LocalFolder = {
    root,
    holds: (path) => isWithin(root, path) || isWithin(projectRoot, path),
    async mayRunCode(program) {
      const workspace = isWithin(projectRoot, root) ? projectRoot : root
      const isTrusted = trustedWorkspaces.some((folder) => isAbsolute(folder) && isWithin(realPath(folder), workspace))
      return isTrusted || mayRunCode(call, workspace, program)
    },
  }

  return {
    signal,
    local: local ? localFolder : undefined,
    async locate(path) {
      // As in the stock tools, ".." leaves the real folder and not a link to it.
      const target = await fs.resolve(path, { cwd: path.includes('..') ? base.real : cwd, signal }).catch(refuse)
      const place = {
        key: target.targetKey,
        path: shorten(target.displayPath),
        localPath: local ? fs.processPath(target) : undefined,
      }
      targets.set(place, target)
      return place
    },
    async load(place) {
      const target = targetOf(place)
      const info = await fs.stat(target, signal).catch(refuse)
      if (!info) return undefined
      if (info.type !== 'file') throw new Refusal('not_text', 'It is not a regular file.')
      const limit = maxMib * 2 ** 20
      if ((info.size ?? 0) > limit) throw new Refusal('not_text', `The file is larger than the limit of ${maxMib} MiB.`)
      // `readBytes` streams in small pieces, which takes ten times as long.
      const bytes = place.localPath
        ? readWhole(place.localPath, info.size ?? limit)
        : fs.readBytes(target, signal, limit)
      return { version: info.version, bytes: await bytes.catch(refuse) }
    },
    async readRule(place) {
      try {
        const version = (await ctx.waterfall('fs/edit-intent', targetOf(place), exec, () => undefined))?.version
        return version === undefined ? 'none' : { version }
      } catch (error) {
        // "Not found" means that the file was missing when the session last looked.
        return hasCode(error, 'FS_NOT_OBSERVED', 'FS_NOT_FOUND') ? 'unread' : refuse(error)
      }
    },
    authorize: (steps) => writer.authorize(steps),
    perform: (step) => writer.perform(step),
  }
}
