import type { Status } from '../../../plugin-host/protocol/status.ts'

/** For a bug report: always in English, and with nothing of any session. */
export const reportOf = (status: Status) =>
  [
    `Message Forge ${status.forgeVersion}`,
    `DSH ${status.dshVersion ?? 'unknown'} (${status.adapter}, format v${status.formatVersion})`,
    status.runtime,
    navigator.userAgent,
    ...status.features.map(
      ({ name, off, detail }) => `${name}: ${off ? `off (${[off, detail].filter(Boolean).join(': ')})` : 'on'}`,
    ),
  ].join('\n')
