// What the commands take, as the user reads it.
const COMMANDS = {
  open: {
    takes: '[--port N] [--no-browser]',
    does: 'Serve the workbench on 127.0.0.1.',
    more: `  --port N      7343 by default. The browser keeps a library for each port.
  --no-browser  Only print the address.`,
  },
  list: {
    takes: '[PATH...] [--json]',
    does: "List sessions with their titles, newest first. By default, those in DSH's sessions folder.",
    more: `  --json  Print an array with one record a session.

Exit 0 listed, 2 a PATH is unreadable.`,
  },
  search: {
    takes: 'TEXT [PATH...] [--all] [--json]',
    does: "Find text in sessions. By default, in DSH's sessions folder.",
    more: `  -a, --all  Print every hit, and not only the first five of each conversation.
  --json     Print an array with one record a conversation, with all of its hits.

TEXT is one argument, so quote it. All of its words must occur in one message or tool
call, in any case, also inside longer words. It may hold:
  "a phrase"        project:NAME         after:2026-09-01    before:7d
  role:user         tool:bash            turn:3              is:error

Example: message-forge search 'timeout "npm test" project:shop after:2w'

Exit 0 found, 1 nothing found, 2 a PATH is unreadable.`,
  },
  check: {
    takes: 'PATH... [--json]',
    does: 'Diagnose logs, or a sessions folder such as ~/.dsh/sessions.',
    more: `  --json  Print an array with one record a log.

Exit 0 healthy, 1 damaged, 2 unreadable.`,
  },
  repair: {
    takes: 'FILE --out DIR [OPTION]...',
    does: 'Write a repaired copy of a log, a zip or a shared page. FILE is never changed.',
    more: `  -o, --out DIR         The copy goes below it, laid out as DSH's sessions folder.
  --keep-id             Keep the session's id, so that the copy replaces the original.
  --cwd PATH            The folder in which the session goes on.
  --preset NAME         Another agent preset, if DSH cannot find the log's own.
  --drop-attachment ID  Put a note in the place of a deleted image or file. Repeatable.
  --drop-tool-changes   Remove tool-change messages, if the provider rejects them.
  --import              The log is someone else's: start read-only, with nothing queued.

Exit 0 written, 2 refused.`,
  },
  share: {
    takes: 'FILE --out FILE [OPTION]...',
    does: 'Write a copy with its secrets masked, as .html, .md or .zip.',
    more: `  -o, --out FILE  Its ending chooses the format. Nothing is ever overwritten.
  --mask TERM     Mask this text too. Repeatable.
  --unmask WHAT   Leave it readable: a placeholder such as masked-key-1, a kind such
                  as random, "doubtful", or the value itself. Repeatable.
  --list          List every masked value, and not only the first of each group.
  --no-reasoning, --no-tool-output, --no-images, --no-system-prompt
                  Leave that out.

Exit 0 written, 2 refused.`,
  },
}

export type Command = keyof typeof COMMANDS

export const isCommand = (name = ''): name is Command => Object.hasOwn(COMMANDS, name)

const callOf = (name: Command) => `message-forge ${name} ${COMMANDS[name].takes}`

const OVERVIEW = `Message Forge searches, diagnoses, repairs and shares DeepSeek Harness session logs.

Usage:
${(Object.keys(COMMANDS) as Command[]).map((name) => `  ${callOf(name)}\n      ${COMMANDS[name].does}`).join('\n')}

A session's id, or the start of one, can stand for any FILE or PATH.
Add --help to a command for its options.`

export const helpFor = (name?: string) =>
  isCommand(name) ? `Usage: ${callOf(name)}\n\n${COMMANDS[name].does}\n\n${COMMANDS[name].more}` : OVERVIEW

/** Short enough to leave the mistake above it in sight. */
export const reminderFor = (name: string) =>
  isCommand(name) ? `Usage: ${callOf(name)}\nRun "message-forge ${name} --help" for more.` : OVERVIEW
