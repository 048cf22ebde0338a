// Every key that is known by its shape lies inside a long unbroken word, so the slow rules see nothing else.
const SHORTEST = 19
const IN_WORD = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w+/=.:-]/.test(String.fromCharCode(code))))

/** Tries the far end of each possible word first, and so passes over most of a text. A regular expression cannot. */
export function longWordsOf(text: string) {
  const isInWord = (at: number) => {
    const code = text.charCodeAt(at)
    return code < 128 && IN_WORD[code] === 1
  }
  const words: string[] = []
  for (let start = 0; start + SHORTEST <= text.length;) {
    let at = start + SHORTEST - 1
    while (at >= start && isInWord(at)) at--
    if (at < start) {
      for (at = start + SHORTEST; at < text.length && isInWord(at);) at++
      words.push(text.slice(start, at))
    }
    start = at + 1
  }
  return words
}
