// Shortens all that is long on a card: its texts, and the texts among a call's arguments.
import { argumentsFault, type CardContent, type Patch } from '../api/edits.ts'
import { type Kept, TO_FREE_CONTEXT, trimmed, withoutMiddle } from '../api/trim.ts'
import { mapJsonText } from '../rewrite/texts.ts'

const ARGUMENT_KEEPS: Kept = { head: 400, tail: 200 }
const ARGUMENT_TRIMMED_FROM = 1200

/** Without its second sentence, the model would think that it had written the note into a file. */
const noteOf = ({ length }: string) =>
  `[… ${length} characters were removed from this record ${TO_FREE_CONTEXT}. The call was made with the full text, and without this note. …]`

const trimmedArgument = (text: string) =>
  text.length < ARGUMENT_TRIMMED_FROM ? text : withoutMiddle(text, ARGUMENT_KEEPS, noteOf)

/** They stay a JSON object with the same keys. Arguments that are none are left as they are. */
export const trimmedArguments = (json: string) =>
  json.length < ARGUMENT_TRIMMED_FROM || argumentsFault(json) ? json : mapJsonText(json, trimmedArgument)

/** Undefined if nothing is long enough. */
export function trimPatchOf({ texts, arguments: args = '' }: CardContent): Patch | undefined {
  const patch: Patch = {}
  const [shortTexts, shortArguments] = [texts.map(trimmed), trimmedArguments(args)]
  if (shortTexts.some((text, at) => text !== texts[at])) patch.texts = shortTexts
  if (shortArguments !== args) patch.arguments = shortArguments
  return (patch.texts ?? patch.arguments) ? patch : undefined
}
