import { expect, test } from 'vitest'
import { idOfSessionFolder, projectFolderOf, sessionFolderOf } from './location.ts'

test.for([
  ['/home/user/项目 demo', '--home-user-~9879~76EE~0020demo--'],
  ['C:\\Users\\me\\my app', '--C-Users-me-my~0020app--'],
  ['/', '--root--'],
  [`/${'a'.repeat(300)}`, `--${'a'.repeat(251)}--`],
  [undefined, '_no-cwd'],
])('the project folder of %s', ([cwd, folder]) => expect(projectFolderOf(cwd)).toBe(folder))

test.for([
  ['a/b~é', 'a~002Fb~007E~00E9'],
  ['..', '~002E~002E'],
  ['../../etc', '..~002F..~002Fetc'],
])('the id %s names one folder, and can be read back from it', ([id, folder]) => {
  expect(sessionFolderOf(id)).toBe(folder)
  expect(idOfSessionFolder(folder)).toBe(id)
})
