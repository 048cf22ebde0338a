// Every finding that the engine can give, in plain English. `{name}` slots take a finding's params.
export interface FindingText {
  title: string
  cause: string
  repair: string
  /** Absent when nothing is lost. */
  lost?: string
}

export const text = (title: string, cause: string, repair: string, lost?: string): FindingText => ({
  title,
  cause,
  repair,
  lost,
})
const SCRIPT = 'A plugin, an importer or a hand edit wrote it.'
const LOST_ROWS = 'Rows were lost, or a plugin or a hand edit changed them.'

// prettier-ignore
export const FINDING_TEXTS = {
  'torn-tail': text('The last write is cut short', 'DSH or the machine stopped in the middle of a write.', 'Keeps every whole row of it.', 'Whatever part of the last write never reached the disk.'),
  'zero-fill': text('{bytes} bytes are zeros', 'The disk reserved space but lost power before it was filled.', 'Skips the zeros.', 'Any rows that were meant to be where the zeros are.'),
  'junk-bytes': text('{bytes} bytes are not part of the log', 'A disk fault or another program wrote into the file.', 'Skips them and reads on.', 'Any rows that the stray bytes overwrote.'),
  'mixed-encoding': text('Plain rows are mixed with compressed ones', 'A script appended to the file without compressing.', 'Keeps the rows and compresses them.'),
  'skippable-frame': text('The file has a frame that DSH does not accept', 'A compression tool added a metadata frame.', 'Leaves that frame out.'),
  'header-frame': text('The header is not alone in the first frame', 'The log was recompressed by hand or by a plugin.', 'Splits the frames again.'),
  'unterminated-row': text('The last row has no line end', 'An editor or a script trimmed it, or the file was copied during a write.', 'Keeps the row and ends it.'),
  'frame-recovered': text('A frame is corrupt, and can be restored exactly', 'A few bits changed on disk or in transfer.', 'Restores the frame. Its checksum confirms the text.'),
  'frame-unverified': text('A frame decodes but fails its checksum', 'Some bytes changed on disk or in transfer.', 'Keeps the rows that still parse and marks their cards as unverified.', 'Some characters in the unverified cards may be wrong.'),
  'frame-lost': text('{bytes} compressed bytes cannot be decoded', 'A write was interrupted, or the disk damaged them.', 'Resumes at the next good frame.', 'The rows in {bytes} damaged bytes, unless a copy survives elsewhere in the log.'),
  wrapped: text('The log is wrapped in {wrapper}', 'It was compressed again or saved through a shell or an editor.', 'Unwraps it.'),
  'lines-wrapped': text('Rows are broken into several lines', 'A terminal, a mail program or an editor wrapped the text.', 'Joins the lines again.', 'Any space that was turned into a line end.'),
  'not-utf8': text('The text is not UTF-8', 'It was saved in another encoding, such as GBK, or bytes were changed.', 'Puts U+FFFD for each such byte, as DSH does. If you know the encoding, convert the file first: iconv -f GBK -t UTF-8.', 'The characters that were not UTF-8.'),
  'text-layout': text('The text is not one row a line', 'An editor or a formatter added a byte order mark, blank lines or indentation.', 'Writes one row a line.'),
  'wrong-name': text('The name {name} does not fit the content', 'The file was renamed, compressed or decompressed.', 'Writes it as {expected}.'),
  misplaced: text('The file is in the wrong folder', 'A session folder was copied, moved or renamed.', 'Gives the right place. For this id that is {expected}.'),
  'flat-file': text("The file lies directly in a project's folder", "It was put beside the sessions' folders, and not into one.", 'Writes it into a folder of its own.'),
  'wrong-encoding': text('DSH is not set to read {suffix} files', 'The log was unpacked, or packed, inside the sessions folder.', 'Writes it as DSH stores its logs.'),
  'duplicate-id': text('Another session has the same id', 'A session was copied into another project.', 'Gives it an id of its own.'),
  'not-a-file': text('This is a folder, where DSH expects a file', 'An unpacking tool made a folder of the same name.', 'None. Add .bak to the name of this folder yourself.'),
  'unread-place': text('DSH does not look for a log here', 'It has a name of its own, or lies too deep or too high.', 'Writes it where DSH looks.'),

  'header-lost': text('The header is missing', 'The start of the file was damaged or cut off.', 'Rebuilds it from the rows, the file name and the folder.', 'The preset, and any link to a parent session that no other log tells of.'),
  'header-fields': text('The header field "{field}" is missing or not allowed', 'Another tool or another DSH version wrote the header.', 'Fills in the default, or drops the field.'),
  'seed-boundary': text('The fork boundary is wrong', LOST_ROWS, 'Uses the marker that is left, or treats the session as no fork.'),
  'preset-retired': text('The preset "code" no longer exists', 'DSH renamed it.', 'Uses its new name, "ptc".'),
  'unknown-version': text('Format version {version} is unknown', 'A newer DSH, or a fork of it, wrote this log.', 'None. The log is shown as well as possible and never rewritten.'),

  'row-broken': text('A row cannot be read', 'It was cut or overwritten.', 'Drops that row only, and restores its message from a copy if one survives.', 'The row on line {line}.'),
  'rows-glued': text('Rows share a line', 'A write lacked its line end.', 'Splits them.'),
  'packed-row': text('A packed row of stream pieces is malformed', LOST_ROWS, 'Mends it, or drops it if it has no text.', 'At most the timing of some stream pieces.'),
  envelope: text('An event has a wrong "{field}" field', SCRIPT, 'Corrects or drops the field.'),

  'stale-closers': text('A second DSH closed a session that was still running', 'Two processes had the session open.', 'Drops its closing rows ({count}) and keeps the real ones.'),
  'two-writers': text('Two writers continued the session differently', 'Two processes had the session open, and both carried on.', 'Keeps both branches, one after the other.'),
  'writer-guessed': text('The order of the messages after event {seq} is a guess', 'Two writers stood at the same point, and nothing in the log tells which of them went on with what.', 'Keeps every message. Check that the prompts and replies from here on belong together.'),
  'repeated-events': text('Events are stored twice', 'They were written again after a restart, or two copies were joined.', 'Drops the repeats ({count}).'),
  'out-of-order': text('Events are out of order', 'Writes landed in the wrong order, or a number was changed.', 'Sorts them.'),
  'seq-gap': text('Event {got} stands where event {expected} is due', 'A stretch of the log is missing, or the counter skipped ahead.', 'Keeps both sides and numbers them again.', 'A run of events ({count} in all) that began at number {expected}, if it was ever written.'),
  'wrong-references': text('The {type} event refers to the wrong events', 'The log was renumbered without its references.', 'Works the references out from the structure.'),
  'seq-ranges': text('References are written as ranges', 'DSH 0.1.2 wrote them in a way that 0.1.0 cannot read.', 'Writes them as plain lists.'),

  'message-id': text('A message has no id of its own', SCRIPT, 'Takes the id of its copy, or makes one.'),
  'message-shape': text('A message lacks a valid "{field}"', SCRIPT, 'Fills it in from the rest of the log. An unknown author becomes injected context, never you.'),
  'missing-stream': text('A reply has no valid stream', SCRIPT, 'Gives it an empty one.'),
  'call-unnamed': text('A tool call has no id or no name', 'The provider sent it that way.', 'Takes them from a copy. Otherwise makes an id, and uses the name unknown_tool.'),
  'call-id-repeated': text('The tool call id {id} is used twice', 'The provider reused it.', 'Renames the later call, or drops it if it is a copy that never ran.'),
  'call-unanswered': text('The tool call {id} has no result', 'DSH crashed while running it, or the result was lost.', 'Adds an error result which says so.', 'The output of tool call {id}.'),
  'call-incomplete': text('The records of tool call {id} disagree', LOST_ROWS, 'Rebuilds the missing or garbled record from the other.'),
  'result-unpaired': text('A tool result does not name its call', LOST_ROWS, 'Pairs it with its call. With no call left, keeps the output as injected context.'),
  'result-separated': text('A message stands between a tool call and its result', SCRIPT, 'Moves it after the result.'),
  'arguments-not-json': text('The arguments of tool call {id} are not JSON', "The model's output was cut off.", 'Wraps the text in a JSON object.'),
  'lone-surrogate': text('A message holds half a character', 'Text was cut in the middle of an emoji.', 'Replaces the half with U+FFFD.'),
  'reply-citation': text('A reply cites the wrong stream pieces', 'It was retried, or some of its pieces were lost.', 'Cites its own pieces, or none.'),
  'stray-stream': text('A reply differs from its stream', 'One of the two was edited or damaged.', 'Keeps the reply, without its stream.'),
  'reply-rebuilt': text('A reply survives only as stream pieces', 'Its own row was lost.', 'Rebuilds it from the pieces, marked as interrupted if they are incomplete.'),
  'prompt-restored': text('A prompt survives only in the queue', 'Its own row was lost.', 'Restores it from the queue entry.'),

  'empty-message': text('A message is empty', 'A plugin or a client sent it that way, or the model said nothing.', 'Puts a note in an empty prompt or result, and leaves blank texts out.'),
  'reasoning-only': text('A reply holds only reasoning', 'The model stopped, or was stopped, before it answered.', 'Turns the reasoning into the text of the reply.'),
  'reasoning-missing': text('A reply calls tools without reasoning', 'Another model wrote it, and this one wants reasoning before each call.', 'Gives it a blank one.'),
  'misplaced-block': text('A message holds a "{block}" block that does not belong in it', "A plugin wrote it, or DSH copied a subagent's reply into a notice.", 'Turns it into text.'),
  stuck: text('Every request has failed since turn {turn}', 'Each request repeats the whole conversation, with the faults listed here.', 'Mends those faults, and marks the failed turns as mended.'),
  'keeps-failing': text('Every request has failed since turn {turn}', 'No rule knows the cause. It may lie in the messages just before the first failure, or in the model or its settings.', 'None. Edit or exclude the card at which it began, or try another model.'),
  overflow: text('The conversation has not fitted the model since turn {turn}', 'It is longer than the context window.', 'None. Trim or exclude the largest cards.'),
  'account-refused': text('The provider has refused your account since turn {turn}', 'The key, the balance or the choice of provider is at fault, and not the session.', "None is needed. Look at DSH's settings."),

  'open-turn': text('The last turn is unfinished', 'It is still running, or DSH was stopped during it.', 'Closes it as DSH does, and keeps a partly streamed reply.'),
  'not-closed': text('A turn or step was never closed', LOST_ROWS, 'Closes it.'),
  'not-opened': text('The {type} event has no open turn or step', LOST_ROWS, 'Opens one for it, or drops an end that closes nothing.'),
  'turn-numbers': text('Turn or step numbers do not count up', 'Turns were lost, or a plugin wrote turns of its own.', 'Numbers them again.'),
  'early-turn-end': text('A turn goes on after its end', 'A second process closed it too early.', 'Drops the early end.'),
  'turn-reason': text('A turn ends without a valid reason', SCRIPT, 'Records it as interrupted.', "The real reason for a turn's end."),
  'assistant-replacement': text('A reply replaces earlier messages', 'An undo or edit plugin wrote it in a way that DSH cannot compact or upgrade.', 'Turns it into injected context. What it hid stays hidden.'),
  'outside-turn': text('The {type} event lies between turns', 'A plugin or a background job wrote it late.', 'Moves it into a turn.'),
  'before-first-step': text('A message comes before the first step', 'An importer or an early DSH wrote it there.', 'Moves it into the first step.'),
  'system-head': text('The system prompt is not the first message', LOST_ROWS, 'Puts it first, or adds an empty one that DSH fills in on the next request.'),
  'sub-call': text('The records of sub-call {id} do not pair up', 'Its id was reused, or a row was lost.', 'Renames the later pair, or rebuilds the missing record.'),
  'retry-chain': text('Retries are numbered wrongly', 'The count restarted, or rows were lost.', 'Numbers them again, and drops a record that belongs to no request.'),
  'title-citation': text('A title cites events that are not prompts', LOST_ROWS, 'Keeps the valid citations. With none, it becomes your own title.'),
  command: text('The records of command {id} do not pair up', LOST_ROWS, 'Renames a repeat, or drops an end that has no start.'),
  replacement: text('A replacement does not match what it hides', LOST_ROWS, 'Fits it to the messages that survive. What it hid stays hidden.'),
  compaction: text('A compaction is incomplete', 'DSH stopped during it, or rows were lost.', 'Completes it from what is left, or ends it as failed.'),
  'token-claim': text('A compaction claims {got} tokens where DSH counted {expected}', 'Messages were removed or shortened by hand, or a plugin replaced them without saying what they cost.', 'Lowers the claim. No message changes.'),
  queue: text('The prompt queue does not add up', 'An insert or a removal was lost, often through another repair.', 'Rebalances it, so that no answered prompt runs again.'),

  'unknown-event': text('The event type {type} is unknown', "A plugin wrote its own event. In a v4 log it may be a newer DSH's own.", 'Marks it as ignorable, which any DSH accepts. Formats before v3 cannot keep it, so it moves to this report.'),
  'ignorable-event': text('The plugin event {type} blocks the upgrade', 'A plugin wrote its own event.', 'Moves it to this report.'),
  'newer-event': text('The event {type} comes from a newer DSH', 'The session was opened in a newer DSH. Version 0.1.0 does not know this event.', 'Marks it as ignorable.'),
  'invalid-field': text('The {type} event has a field "{field}" that DSH refuses', 'A plugin or an early DSH wrote it.', 'Corrects the field, or moves it to this report.'),
  'replay-state': text("A reply keeps the provider's state in an early form", 'An early DSH wrote it that way.', 'Converts it.'),
  'invalid-event': text('The {type} event is malformed', SCRIPT, 'Moves it to this report.', 'The effect of a malformed {type} event.'),
  descriptor: text("The subagent's descriptor is outdated or incomplete", 'DSH 0.1.0 wrote it that way.', 'Brings it to version 3, with a mode and a label.'),
  'source-kind': text('A message has the unlisted source "{kind}"', 'A plugin made up its own kind of source.', 'Records it as coming from a plugin of that name.'),
  'old-spelling': text('The {type} event is written for another format version', 'A plugin made for another DSH version wrote it.', 'Converts it.'),
  'very-large': text('The session is very large', 'It has {count} events, and DSH may hang while opening it.', 'None is needed. Compact it, or carry on in a new session.'),
}
