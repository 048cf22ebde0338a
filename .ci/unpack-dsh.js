// Lays out the current DSH as npm would. DSH's makers publish the whole program (MIT) as a Python package, which holds
// one Node executable with every package inside. Unpacked, its web profile starts and its code can be imported.
import { execFileSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { globSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { unzipSync } from 'fflate'
import { CACHE, CURRENT_DSH } from './dsh-version.js'

const WHEEL = `deepseek-harness-runtime-bin==${CURRENT_DSH.version.replace('-rc.', 'rc')}`
const WHEEL_SHA256 = '0a0a4eb85a22cd9339972e6a5ced77a27ec791353a5b220e3e10b8cdbbdeca39'
const EXECUTABLE = 'deepseek_harness_runtime/runtime/deepseek-harness-sdk-runtime-linux-x64'

/** An asset of a Node single executable is its name and then its bytes, each after a 64-bit length. */
function assetOf(executable, name) {
  const key = Buffer.concat([Buffer.alloc(8), Buffer.from(name)])
  key.writeBigUInt64LE(BigInt(name.length))
  const start = executable.lastIndexOf(key) + key.length + 8
  return executable.subarray(start, start + Number(executable.readBigUInt64LE(start - 8)))
}

function write(path, content, mode) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, content, { mode })
}

function unpack(folder, downloads) {
  const run = (program, ...args) => execFileSync(program, args, { cwd: downloads, maxBuffer: 1 << 28 })
  const downloaded = (pattern) => join(downloads, globSync(pattern, { cwd: downloads })[0])

  run('python3', '-m', 'pip', 'download', '--quiet', '--no-deps', '--only-binary=:all:', WHEEL)
  const wheel = readFileSync(downloaded('*.whl'))
  if (createHash('sha256').update(wheel).digest('hex') !== WHEEL_SHA256)
    throw new Error(`${WHEEL} is not the pinned file, which is the one for Linux on x64.`)
  const files = unzipSync(wheel, { filter: ({ name }) => name.startsWith(EXECUTABLE) })
  const executable = Buffer.from(files[EXECUTABLE].buffer)
  const archive = assetOf(executable, '__pkg_archive__')
  const { offsets } = JSON.parse(assetOf(executable, '__pkg_manifest__'))
  for (const [name, [start, length]] of Object.entries(offsets))
    write(join(folder, relative('/node', name)), archive.subarray(start, start + length))
  write(join(folder, 'node_modules/@vscode/ripgrep-linux-x64/bin/rg'), files[`${EXECUTABLE}-rg`], 0o755)

  // The workspace controller imports this package, which the wheel holds only where that import cannot reach it.
  const scope = join(folder, 'node_modules/@deepseek-ai')
  const [picker, ...copies] = globSync('dsh/**/dsh-host-directory-picker', { cwd: scope }).sort()
  renameSync(join(scope, picker), join(scope, 'dsh-host-directory-picker'))
  for (const copy of copies) rmSync(join(scope, copy), { recursive: true })

  // The wheel leaves out the shell sandbox's launcher, which npm has at the same version.
  const addon = join(scope, 'node-addon-system-linux-x64')
  const { name, version } = JSON.parse(readFileSync(join(addon, 'package.json'), 'utf8'))
  run('npm', 'pack', '--silent', `${name}@${version}`)
  write(join(addon, 'bin/landlock-run'), run('tar', '-xzOf', downloaded('*.tgz'), 'package/bin/landlock-run'), 0o755)
}

mkdirSync(CACHE, { recursive: true })
const scratch = mkdtempSync(join(CACHE, 'unpacking-'))
try {
  unpack(join(scratch, 'dsh'), scratch)
  renameSync(join(scratch, 'dsh'), CURRENT_DSH.folder)
} finally {
  rmSync(scratch, { recursive: true })
}
