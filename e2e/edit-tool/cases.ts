// The conformance cases. Their expected results are model-labelled.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'

export type Tree = Record<string, Buffer>

export interface Case {
  id: string
  why: string
  /** What the model reads. */
  seen: Tree
  /** What is on disk when it edits. */
  files: Tree
  refused: boolean
  /** The whole workspace afterwards. */
  expected: Tree
  /** The arguments, given the tag that each file's read returned. */
  args(tags: Record<string, string | undefined>): object
}

type Written = Record<string, string | { base64: string }>

const toTree = (files: Written): Tree =>
  Object.fromEntries(
    Object.entries(files).map(([path, content]) => [
      path,
      typeof content === 'string' ? Buffer.from(content) : Buffer.from(content.base64, 'base64'),
    ]),
  )

export const CASES: Case[] = JSON.parse(readFileSync(join(import.meta.dirname, 'cases.json'), 'utf8')).map(
  ({ id, why, files, seen, args, expect }) => ({
    id,
    why,
    seen: toTree({ ...files, ...seen }),
    files: toTree(files),
    refused: Boolean(expect.refused),
    expected: toTree(expect.files ?? files),
    args: (tags) =>
      JSON.parse(JSON.stringify(args).replace(/\{\{tag:(.+?)\}\}/g, (_, path) => tags[path] ?? '00000000')),
  }),
)

/** The files that change between the read and the edit. `undefined` removes one. */
export const changesAfterRead = ({ seen, files }: Case) =>
  Object.keys(seen).flatMap((path) => (files[path]?.equals(seen[path]) ? [] : [[path, files[path]] as const]))

export const REFUSAL = /^(Error: )?\[[a-z_]+\].* No files were changed\./
