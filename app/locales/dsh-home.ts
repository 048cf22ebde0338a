// DSH's default home, spelled for the user's system.
export const isWindows = navigator.userAgent.includes('Windows')

export const inDshHome = (...names: string[]) =>
  isWindows ? ['%USERPROFILE%', '.dsh', ...names].join('\\') : ['~', '.dsh', ...names].join('/')
