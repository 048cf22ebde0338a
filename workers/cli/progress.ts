const EVERY_MS = 100

/** One line on a terminal, which `clear` takes away again. A pipe gets nothing. */
export function progressLine() {
  let shownAt = performance.now()
  const draw = (text: string) => process.stderr.isTTY && process.stderr.write(`\r\x1b[K${text}`)
  return {
    show(text: string) {
      if (performance.now() - shownAt < EVERY_MS) return
      shownAt = performance.now()
      draw(text)
    },
    clear: () => void draw(''),
  }
}
