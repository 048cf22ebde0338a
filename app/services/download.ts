const LINK_LIFE_MS = 60_000

export function download(content: Blob, fileName: string) {
  // With no type of its own, the browser neither shows the content nor adds an extension to the name.
  const href = URL.createObjectURL(content.slice(0, content.size, 'application/octet-stream'))
  Object.assign(document.createElement('a'), { href, download: fileName }).click()
  setTimeout(() => URL.revokeObjectURL(href), LINK_LIFE_MS)
}

export const downloadJson = (value: object, fileName: string) =>
  download(new Blob([JSON.stringify(value, null, 2)]), fileName)
