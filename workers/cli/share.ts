import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, extname, join } from 'node:path'
import { parseArgs } from 'node:util'
import { isExportedSubagent } from '../engine/api/bundle.ts'
import { defaultShareOptions, type ShareFormat, type ShareOptions } from '../engine/api/share.ts'
import type { Progress } from '../engine/api/types.ts'
import { useStore } from '../engine/container/store.ts'
import { subagentsOf } from '../engine/folder/subagents.ts'
import { startEngine } from '../engine/index.ts'
import { mediaFinder } from '../engine/share/attachments.ts'
import { openSharer, type ShareSource } from '../engine/share/sharer.ts'
import { openOnDisk, storeIn } from './disk-blob.ts'
import { attachmentsBeside, diskFolder, imagePath, sessionsFolderAbove } from './disk-folder.ts'
import { type Inputs, readInputs, refuseFolder } from './input.ts'
import { EXISTS, EXIT, explainRefusal, print, refuse, UsageError } from './output.ts'
import { progressLine } from './progress.ts'
import { describeShare, valuesToUnmask } from './share-report.ts'
import { writeNewFile } from './write-file.ts'

const FORMATS: Record<string, ShareFormat | undefined> = { '.html': 'html', '.htm': 'html', '.md': 'md', '.zip': 'zip' }
const OPTIONS = {
  out: { type: 'string', short: 'o' },
  mask: { type: 'string', multiple: true },
  unmask: { type: 'string', multiple: true },
  list: { type: 'boolean' },
  'no-reasoning': { type: 'boolean' },
  'no-tool-output': { type: 'boolean' },
  'no-images': { type: 'boolean' },
  'no-system-prompt': { type: 'boolean' },
} as const

/** An export brings its subagents and attachments. A log in a sessions folder has them nearby. */
async function sourceOf(path: string, { logs: [main, ...subagents], media }: Inputs): Promise<ShareSource> {
  const root = main.hints.projectFolder === undefined ? undefined : sessionsFolderAbove(path)
  if (!root) return { main, subagents, findAttachment: mediaFinder(media), homes: [homedir()] }
  const attachments = attachmentsBeside(root)
  const folder = { ...diskFolder(root), read: (log: string) => Promise.resolve(openOnDisk(join(root, log))) }
  const { projectFolder, sessionFolder = '' } = main.hints
  return {
    main,
    subagents: await subagentsOf(folder, `${projectFolder ?? ''}/${sessionFolder}`),
    homes: [homedir(), ...((attachments ?? existsSync(join(dirname(root), 'storages'))) ? [dirname(root)] : [])],
    findAttachment(id) {
      const stored = attachments && imagePath(attachments, id)
      return stored ? openOnDisk(stored) : undefined
    },
  }
}

export async function run(args: string[]) {
  const { values, positionals } = parseArgs({ args, allowPositionals: true, options: OPTIONS })
  const [[path], { out }] = [positionals, values]
  if (path === undefined || positionals.length > 1 || !out)
    throw new UsageError('Name one log, and the file to write with --out.')
  const format = FORMATS[extname(out).toLowerCase()]
  if (!format) throw new UsageError('The name after --out must end in .html, .md or .zip.')
  if (existsSync(out)) return refuse(out, EXISTS)
  refuseFolder(path)
  await startEngine()
  useStore(storeIn(dirname(out)))
  const inputs = await readInputs(path, openOnDisk)
  if (!inputs.ok) return refuse(path, explainRefusal(inputs.refusal))
  const mains = inputs.value.logs.filter((log) => !isExportedSubagent(log)).length
  if (mains > 1) return refuse(path, `The zip holds ${mains} session logs. Unpack it, and name the one to share.`)

  const line = progressLine()
  const onProgress = ({ phase, fraction }: Progress) => line.show(`${phase} ${Math.round(100 * fraction)}%`)
  const options: ShareOptions = {
    ...defaultShareOptions(),
    format,
    terms: values.mask ?? [],
    reasoning: !values['no-reasoning'],
    toolOutput: !values['no-tool-output'],
    images: !values['no-images'],
    systemPrompt: !values['no-system-prompt'],
  }
  const sharer = await openSharer(await sourceOf(path, inputs.value), onProgress)
  if (sharer.ok && values.unmask) {
    const { hits } = await sharer.value.review(options).finally(line.clear)
    options.unmasked = valuesToUnmask(values.unmask, hits)
    // That can uncover a hit within another, such as the home folder in the workspace's path.
    const within = await sharer.value.review(options).finally(line.clear)
    options.unmasked = [...new Set(valuesToUnmask(values.unmask, [...hits, ...within.hits]))]
  }
  const shared = sharer.ok ? await sharer.value.export(options, onProgress) : sharer
  line.clear()
  if (!shared.ok) return refuse(path, explainRefusal(shared.refusal))
  await writeNewFile(out, shared.value.file)
  print(`Wrote ${out}`, ...describeShare(shared.value, options, values.list))
  return EXIT.ok
}
