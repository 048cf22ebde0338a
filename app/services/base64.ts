/** `Uint8Array.fromBase64` is newer than the browsers that can run DSH's page. */
export function bytesOf(base64: string) {
  const text = atob(base64)
  const bytes = new Uint8Array(text.length)
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at)
  return bytes
}
