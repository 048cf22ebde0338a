// Packs what is built in dist/ as a tarball, and commits the same files to the branch `release`.
// Neither has a build script, so pnpm installs them without asking for permission to run one.
import { execFileSync } from 'node:child_process'
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { npm } from './setup.js'

const ROOT = join(import.meta.dirname, '..')
const BRANCH = 'refs/heads/release'
const ALWAYS_PACKED = ['README.md', 'LICENSE']

const { scripts, devDependencies, ...manifest } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'))
const scratch = mkdtempSync(join(tmpdir(), 'message-forge-release-'))
const staged = join(scratch, 'package')

/** With an index of its own, so that the checkout's index and files stay as they are. */
function git(...args) {
  const env = { ...process.env, GIT_INDEX_FILE: join(scratch, 'index') }
  return execFileSync('git', args, { cwd: ROOT, env, encoding: 'utf8' }).trim()
}

try {
  for (const path of [...manifest.files, ...ALWAYS_PACKED])
    cpSync(join(ROOT, path), join(staged, path), { recursive: true })
  writeFileSync(join(staged, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`)
  npm('pack', staged, '--pack-destination', ROOT, '--loglevel', 'warn')

  git('--work-tree', staged, 'add', '--all', '--force')
  const previous = git('for-each-ref', '--format=%(objectname)', BRANCH)
  const message = `Release ${manifest.version}\n\nBuilt from ${git('rev-parse', 'HEAD')}.`
  const commit = git('commit-tree', git('write-tree'), ...(previous ? ['-p', previous] : []), '-m', message)
  git('update-ref', BRANCH, commit)
  console.log(`The branch "release" is now ${commit}. Publish it with: git push origin release`)
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
