import { findChromium } from '../../../.ci/programs.js'

/** Options for `chromium.launch`: the system's browser, kept from calling home. Playwright handles the sandbox. */
export const launchOptions = {
  executablePath: findChromium(),
  args: [
    '--disable-gpu',
    '--disable-quic',
    '--no-first-run',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
  ],
}
