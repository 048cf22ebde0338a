// Plain English for each impact and refusal. `{name}` slots take a refusal's params.
import type { Impact, RefusalCode, Release } from './codes.ts'

export type ImpactTexts = Record<Impact | 'startup 0.2', string>

export const IMPACT_TEXTS: ImpactTexts = {
  startup: 'DSH does not start',
  'startup 0.2': 'DSH starts without any workspace or session',
  unlisted: 'DSH leaves the session out of its list',
  load: 'The session will not load',
  continue: 'The session loads but cannot go on',
  loss: 'DSH loads it without some of its content',
  upgrade: 'The session loads, but DSH 0.2 will refuse it',
  risk: 'It works so far, but not with every provider or DSH',
  none: 'No effect on DSH',
}

export const impactKey = (impact: Impact, release?: Release) =>
  impact === 'startup' && release === '0.2' ? 'startup 0.2' : impact

export const RELEASE_NAMES: Record<Release, string> = { '0.1': 'DSH 0.1.0', '0.2': 'DSH 0.2' }

export const REFUSAL_TEXTS: Record<RefusalCode, string> = {
  empty: 'The file is empty, so there is no session in it.',
  'all-zeros': 'The file holds only zero bytes. Nothing of the session is left in it.',
  'other-format': 'This is a {format} file, not a DSH session log.',
  'other-json': 'This file holds JSON, but it is not a DSH session log: it has no session header and no DSH events.',
  'not-a-log': 'This is not a DSH session log, or nothing of one is left: no header and no event can be read from it.',
  'bad-archive': 'This archive is not a DSH export that can be read: {reason}.',
  'too-large': 'The file decodes to more than the limit of 2 GiB.',
  'gzip-bomb': 'The gzip file unpacks to more than {ratio} times its size, which no DSH log does.',
  'frame-too-large': 'One compressed frame decodes to more than the limit of 1 GiB. Decompress it with zstd -d first.',
  'row-too-large': 'Line {line} is longer than the limit of 256 MiB.',
  'too-deep': 'The file is nested more than {limit} levels deep, which no DSH log is.',
  'unknown-version': 'The log has format version {version}. Versions 0 to 4 are known, so it is not rewritten.',
  'relative-cwd': 'The working directory "{cwd}" is not an absolute path.',
  'no-cwd': 'The log no longer names its working directory, and DSH lists no session without one. Give it.',
  'no-id': "The log has lost its id, which is the name of the session's folder. Give that, or make a new session.",
  'nothing-recovered':
    "No message can be recovered: the rows that held them are unreadable ({code}, {count} in all). Look for an older file or a backup in the session's folder.",
  'bad-page': 'This web page holds no session. Only a page that Message Forge shared can be opened.',
  'newer-page': 'This page was shared by a newer Message Forge (page format {version}). Update to open it.',
  'nothing-to-share': 'There is no turn to share.',
  'secret-left': 'The finished file still holds a value that should be masked, so it is not offered.',
  'unverified-output': 'The result failed its own check ({code} at line {line}), so it is not offered.',
  'edit-gone': "An edited message is no longer in the model's context. It may have been compacted. Reset that edit.",
  'edit-changed': 'A message has changed since it was edited. Reset that edit and make it again.',
  'edit-empty': 'A message cannot be empty. Exclude it instead.',
  'edit-summary': 'A summary stands in for earlier messages. It can be edited, but not excluded.',
  'edit-reasoning': 'A reply that calls tools must keep its reasoning. Edit the reasoning, or exclude the calls too.',
  'not-compacted': 'A chosen message is not hidden by a compaction of this session. Choose again.',
  'hidden-since':
    'Another plugin has since replaced that part of the conversation, so these messages cannot come back.',
  'edit-route': 'The provider and the model cannot be empty.',
  'edit-usage': 'Usage needs input and output counts, and each count must be a whole number from 0.',
  'edit-tool-name': 'A tool name has 1 to 128 letters, digits, hyphens or underscores.',
  'edit-arguments': 'The arguments are not a JSON object: {reason}',
  'draft-empty': 'A draft needs a reply or a tool call.',
  'draft-result': 'Each tool call of a draft needs a result.',
}
