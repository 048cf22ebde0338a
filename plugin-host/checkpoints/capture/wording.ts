// Tells by its words whether one text was taken from another. Texts are bytes read as Latin-1, so any encoding will do.

/** A run of words this long is seldom the same by chance. */
const PHRASE_LENGTH = 20
/** Nor is one word of letters and digits, such as a key. */
const KEY = /^(?=.*\d)(?=.*[a-z]).{8,}/i

export const wordsIn = (text: string) => text.match(/[\w\x80-\xff]+/g) ?? []

/** Names fall into their parts, since a rename or a generator joins those anew. */
export const partsIn = (text: string) =>
  new Set(text.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+|[\x80-\xff]+/g)?.map((part) => part.toLowerCase()))

function phrasesIn(words: string[]) {
  const phrases = new Set<string>()
  for (const [start, word] of words.entries()) {
    let [phrase, next] = [word, start + 1]
    while (phrase.length < PHRASE_LENGTH && next < words.length) phrase += words[next++] ?? ''
    if (phrase.length >= PHRASE_LENGTH) phrases.add(phrase)
    if (KEY.test(word)) phrases.add(word)
  }
  return phrases
}

export function wordingOf(text: string) {
  const words = wordsIn(text)
  return { words: new Set(words), phrases: phrasesIn(words) }
}

export type Wording = ReturnType<typeof wordingOf>

/** Whether the text has a phrase of the source, or half its words, as when rows are typed out in another format. */
export const quotes = (text: Wording, source: Wording) =>
  !text.phrases.isDisjointFrom(source.phrases) ||
  (source.words.size > 0 && 2 * source.words.intersection(text.words).size >= source.words.size)
