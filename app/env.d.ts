declare module '*.vue' {
  const component: import('vue').DefineComponent<object, object, unknown>
  export default component
}

interface Window {
  /** Files that the system opened with the installed app. Chromium only. */
  launchQueue?: { setConsumer(consume: (launch: { files: FileSystemFileHandle[] }) => void): void }
}
