<script setup lang="ts">
import { FileCode, FileDiff, SquareTerminal } from '@lucide/vue'
import { computed } from 'vue'
import { type Call, type CallPart, describeCall } from '../../../workers/engine/api/call-view.ts'
import { textOfLines } from '../../../workers/engine/api/code-lines.ts'
import { t } from '../../locales/cards.ts'
import CodeLines from '../../ui/CodeLines.vue'
import CopyButton from '../../ui/CopyButton.vue'
import { useCardList } from './card-list.ts'

const props = defineProps<{ call: Call }>()

const list = useCardList()

function headOf(block: CallPart) {
  switch (block.kind) {
    case 'terminal':
      return { icon: SquareTerminal, title: block.title || t('command'), copied: () => block.command }
    case 'code':
    case 'diff':
      return { icon: block.kind === 'code' ? FileCode : FileDiff, title: block.path, copied: () => textOfLines(block) }
    case 'fields':
      return { title: t('arguments'), copied: () => JSON.stringify(props.call.arguments, null, 2) }
    case 'output':
      return { title: t('output'), copied: () => block.text }
  }
}

const blocks = computed(() => describeCall(props.call).map((block) => ({ block, ...headOf(block) })))
</script>

<template>
  <section v-for="({ block, icon, title, copied }, at) in blocks" :key="at" class="block" :class="block.kind">
    <div class="head row">
      <component :is="icon" v-if="icon" />
      <h3 class="grow" :class="{ said: icon }">{{ title }}</h3>
      <CopyButton :text="copied" />
    </div>
    <template v-if="block.kind === 'terminal'">
      <pre class="command said">{{ block.command }}</pre>
      <template v-if="block.output">
        <CopyButton class="over" :text="block.output" />
        <pre class="said">{{ block.output }}</pre>
      </template>
    </template>
    <dl v-else-if="block.kind === 'fields'">
      <template v-for="[name, value] in block.fields" :key="name">
        <dt class="small-print said">{{ name }}</dt>
        <dd>
          <code class="said">{{ value }}</code>
        </dd>
      </template>
    </dl>
    <pre v-else-if="block.kind === 'output'" class="said">{{ block.text }}</pre>
    <CodeLines v-else class="said" :name="block.path" :lines="block.lines" :unfolded="Boolean(list.marking)" />
  </section>
</template>

<style scoped>
.block {
  overflow: clip;
  border: 1px solid var(--line);
  border-radius: 8px;
  overflow-wrap: anywhere;
}
.head {
  gap: 6px;
  padding: 1px 1px 1px 10px;
  border-bottom: 1px solid var(--line-faint);
  background: var(--surface-quiet);
  color: var(--text-quiet);
  font-size: 12px;
}
h3 {
  padding: 3px 0;
  font-weight: 500;
}
pre,
dl {
  padding: 6px 10px;
}
pre,
code {
  white-space: pre-wrap;
}
.code-lines {
  padding: 4px 0;
}
dd + dt {
  margin-top: 6px;
}
/* A terminal is dark in both themes. */
.terminal {
  --text-quiet: var(--terminal-quiet);
  --text: var(--terminal-text);
  --hover: #ffffff1f;
  background: var(--terminal);
  color: var(--text);
}
.terminal .head {
  border-color: #ffffff1f;
  background: none;
}
.command {
  font-weight: 600;
}
.command::before {
  color: var(--terminal-prompt);
  content: '$ ';
}
.command ~ pre {
  padding-top: 0;
}
.over {
  float: right;
  margin: -4px 1px 0 0;
}
</style>
