// What the model is told about the tool. Replace comes first: DeepSeek's models get it right most often.
import { type Mode, MODES } from './request.ts'

const FORMS: Record<Mode, string> = {
  replace:
    'Replace: give file_path, old_string and new_string. Quote old_string from the file without line numbers; ' +
    'it must fit exactly one place, unless replace_all is true.',
  patch:
    'Patch, for several changes to one file: give file_path and edits. A diff holds hunks in file order: ' +
    '"@@" (optionally followed by a line above the place), then rows starting with " ", "-" or "+". ' +
    'An entry may give old_string and new_string instead.',
  apply_patch: [
    'Envelope, for several files: give input.',
    '*** Begin Patch',
    '*** Update File: path',
    '*** Move to: path (optional)',
    '@@ optional line above the place',
    ' context',
    '-old',
    '+new',
    '*** Add File: path',
    '+content',
    '*** Delete File: path',
    '*** End Patch',
    'A unified diff works too.',
  ].join('\n'),
  hashline: [
    'By line number: give input. Start with the [path#TAG] of a read or edit result; all numbers refer to that text.',
    '[path#TAG]',
    'PUT 4.=6:',
    '+replaces lines 4 to 6',
    'PUT <N:, PUT >N: and PUT >$: insert "+" rows before N, after N and at the end. N* is the block opening on N.',
    'CUT N.=M [@name] removes lines; PUT >N [@name], without colon or rows, pastes them. REM deletes the file; MV path moves it.',
  ].join('\n'),
}

const text = (description: string) => ({ type: 'string', description })

const PARAMETERS = {
  file_path: text('The file to edit.'),
  old_string: text('The text to replace.'),
  new_string: text('The literal text to put in its place; "" deletes.'),
  replace_all: { type: 'boolean', description: 'Replace every exact match. Defaults to false.' },
  edits: {
    type: 'array',
    description: 'Applied in order.',
    items: {
      type: 'object',
      properties: {
        op: { type: 'string', enum: ['update', 'create', 'delete'], description: 'Defaults to update.' },
        diff: text('Hunks; for create, the content.'),
        old_string: { type: 'string' },
        new_string: { type: 'string' },
        rename: text('A new path for the file.'),
      },
    },
  },
  input: text('The whole edit, with its paths.'),
}

type Name = keyof typeof PARAMETERS
const REQUIRED: Record<Mode, Name[]> = {
  replace: ['file_path', 'old_string', 'new_string'],
  patch: ['file_path', 'edits'],
  apply_patch: ['input'],
  hashline: ['input'],
}

export const GUIDANCE =
  'Use the edit tool for targeted changes to text files. Read a file first, unless you have just written or edited it. ' +
  'The result shows the changed lines and any problems the change introduced, so there is no need to read it back. ' +
  'A refused call changes nothing and says what to correct.'

export function describeTool(mode: Mode | 'auto'): string {
  if (mode !== 'auto') return `Edit UTF-8 text files.\n${FORMS[mode]}`
  return [
    'Edit UTF-8 text files. Use one form per call, and prefer the first.',
    ...MODES.map((each) => FORMS[each]),
  ].join('\n\n')
}

export function parametersOf(mode: Mode | 'auto'): { properties: Record<string, object>; required?: string[] } {
  if (mode === 'auto') return { properties: PARAMETERS }
  const names: Name[] = mode === 'replace' ? [...REQUIRED.replace, 'replace_all'] : REQUIRED[mode]
  return { properties: Object.fromEntries(names.map((name) => [name, PARAMETERS[name]])), required: REQUIRED[mode] }
}
