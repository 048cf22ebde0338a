// Finds the programs that the tests need. Runs before `npm ci`, so it imports only Node's own modules.
import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

const CHROMIUM_NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome']
const CHROMIUM_PLACES = {
  darwin: ['Chromium', 'Google Chrome'].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`),
  win32: [process.env.PROGRAMFILES, process.env['PROGRAMFILES(X86)'], process.env.LOCALAPPDATA]
    .filter(Boolean)
    .flatMap((folder) => [
      join(folder, 'Google/Chrome/Application/chrome.exe'),
      join(folder, 'Microsoft/Edge/Application/msedge.exe'),
    ]),
}

export function findOnPath(name) {
  const file = process.platform === 'win32' ? `${name}.exe` : name
  const folders = (process.env.PATH ?? '').split(delimiter).filter(Boolean)
  return folders.map((folder) => join(folder, file)).find(existsSync)
}

/** The FORGE_CHROMIUM setting, else a Chromium on PATH, else one where its installer puts it. */
export function findChromium() {
  const setting = process.env.FORGE_CHROMIUM
  if (setting && !existsSync(setting)) throw new Error(`FORGE_CHROMIUM names "${setting}", which does not exist.`)
  return setting || CHROMIUM_NAMES.map(findOnPath).find(Boolean) || CHROMIUM_PLACES[process.platform]?.find(existsSync)
}
