import MarkdownIt from 'markdown-it'
import { expect, test } from 'vitest'
import { conversation } from '../../../../e2e/app/conversation.ts'
import { share } from '../share.fixture.ts'

const TYPED = 'See pkg/__init__.py and 2*3*4'
const calls = [
  ['bash', { command: 'ls <a>', description: 'List' }, 'one'],
  ['read', { file_path: 'a.py' }, '<path>a.py</path>\n<type>file</type>\n<content>\n4: x = 1\n</content>'],
  ['edit', { file_path: 'pkg/__init__.py', old_string: 'a\nb', new_string: 'a\nc' }, 'Updated.'],
]
const shared = async (format: string) =>
  (await share(conversation('Calls', [[TYPED, { calls }, { says: 'Done.' }]]), { format })).file.text()

test('a shared page shows a command as a terminal, a read as code and an edit as a diff', async () => {
  const page = await shared('html')
  expect(page).toContain('<pre class="terminal">\n<i># List</i>\n<b>ls &lt;a&gt;</b>\none</pre>')
  expect(page).toContain('\n4</pre><pre class="lines">\nx = 1</pre>')
  expect(page).toContain(' a\n<del>-b\n</del><ins>+c\n</ins>')
})

test('so does Markdown, where a prompt and a path keep their signs', async () => {
  const html = new MarkdownIt({ html: true }).render(await shared('md'))
  expect(html).toContain(TYPED)
  expect(html).toContain('<p><code>pkg/__init__.py</code></p>')
  for (const block of ['console"># List\n$ ls &lt;a&gt;\none', 'py">x = 1', 'diff"> a\n-b\n+c'])
    expect(html).toContain(`<code class="language-${block}`)
})
