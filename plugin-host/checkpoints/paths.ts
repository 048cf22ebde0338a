import { realpathSync } from 'node:fs'
import { isAbsolute, relative, resolve, sep } from 'node:path'
import { Refused } from './refusal.ts'
import type { Move } from './types.ts'

/** Version control keeps its own history here. Any case, because some file systems ignore it. */
export const isRepositoryName = (name: string) => /^\.(git|hg|svn|jj)$/i.test(name)

export const childPath = (folder: string, name: string) => (folder ? `${folder}/${name}` : name)

/** Empty for a path at the top. */
export const parentOf = (path: string) => path.slice(0, Math.max(0, path.lastIndexOf('/')))

/** `a/b/c` gives `a` and `a/b`. */
export const ancestorsOf = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index))

export const nameOf = (path: string) => path.slice(path.lastIndexOf('/') + 1)

/** Whether the path is that one, or lies under it. */
export const isAtOrUnder = (top: string, path: string) => path === top || path.startsWith(`${top}/`)

/** Where a path at or under `from` is after the move. */
export const movedPath = ({ from, to }: Move, path: string) => to + path.slice(from.length)

export const byPath = ({ path: a }: { path: string }, { path: b }: { path: string }) => (a < b ? -1 : Number(a > b))

export const relativePath = (folder: string, absolute: string) => relative(folder, absolute).replaceAll(sep, '/')

export function isWithin(folder: string, absolute: string) {
  const path = relativePath(folder, absolute)
  return !isAbsolute(path) && path.split('/')[0] !== '..'
}

export const overlap = (a: string, b: string) => isWithin(a, b) || isWithin(b, a)

/** Resolves links in as much of the path as exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    const parent = resolve(path, '..')
    return parent === path ? path : resolve(realPath(parent), relative(parent, path))
  }
}

export function workspacePath(path: string) {
  if (!isAbsolute(path)) throw new Refused('bad-workspace', `The workspace "${path}" is not an absolute path.`)
  return realPath(path)
}

/** What stands for a repository's state, in a row or a mark. */
export const gitPathOf = ({ path }: { path: string }) => (path ? `${path}/.git` : '.git')
