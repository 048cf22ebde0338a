<script setup lang="ts">
// Lines of code or of a diff, with their numbers and the colours of the file's language.
import { computedAsync } from '@vueuse/core'
import { computed, shallowRef } from 'vue'
import { type CodeLine, textOfLines } from '../../workers/engine/api/code-lines.ts'
import { t } from '../locales/code.ts'

const props = defineProps<{
  /** The file's name, which tells its language. */
  name: string
  lines: CodeLine[]
  /** For a long list: the lines are one plain text until they come into view. */
  lazy?: boolean
  /** All lines are drawn at once, however many. */
  unfolded?: boolean
}>()

const LINES_AT_ONCE = 1000
const TAGS = { added: 'ins', removed: 'del', note: 'i' }

const limit = shallowRef(LINES_AT_ONCE)
const isSeen = shallowRef(!props.lazy)
const shown = computed(() => (props.unfolded ? props.lines : props.lines.slice(0, limit.value)))
const digits = computed(() => String(shown.value.findLast(({ number }) => number)?.number ?? '').length)
const isDiff = computed(() => props.lazy || props.lines.some(({ role }) => role && role !== 'note'))

// Offline, a language that was never used cannot load. The code then stays plain.
const tokens = computedAsync(
  async () => {
    const [name, lines] = [props.name, shown.value]
    return isSeen.value ? (await import('./syntax.ts')).colourLines(name, lines) : undefined
  },
  undefined,
  { onError: console.warn },
)
</script>

<template>
  <div
    class="code-lines"
    :class="{ lazy, numbered: digits, signed: isDiff }"
    :style="{ '--digits': digits, '--lines': shown.length }"
    @contentvisibilityautostatechange="isSeen ||= !($event as ContentVisibilityAutoStateChangeEvent).skipped"
  >
    <pre v-if="!isSeen">{{ textOfLines({ kind: 'diff', lines: shown }) }}</pre>
    <template v-else>
      <component
        :is="line.role ? TAGS[line.role] : 'div'"
        v-for="(line, at) in shown"
        :key="at"
        :data-number="line.number"
      >
        <code v-if="tokens?.has(line)"
          ><span v-for="({ text, colour }, nth) in tokens.get(line)" :key="nth" :class="colour">{{ text }}</span></code
        >
        <code v-else>{{ line.text }}</code>
      </component>
    </template>
    <button v-if="lines.length > shown.length" class="link" data-repeats @click="limit += LINES_AT_ONCE">
      {{ t('moreLines', { count: lines.length - limit }) }}
    </button>
  </div>
</template>

<style>
/* Numbers and signs are drawn by the style sheet, so that copying takes only the code. */
.code-lines {
  font: var(--code);
  tab-size: 4;
  &.lazy {
    content-visibility: auto;
    contain-intrinsic-height: auto calc(var(--lines) * 1lh);
  }
  > :is(div, ins, del, i) {
    display: flex;
    min-height: 1lh;
    padding: 0 10px;
    font-style: normal;
    text-decoration: none;
  }
  &.numbered > :is(div, ins, del, i)::before {
    flex: none;
    width: calc(max(var(--digits), 3) * 1ch);
    margin-right: 10px;
    color: var(--text-quiet);
    text-align: end;
    content: attr(data-number);
  }
  code,
  pre {
    min-width: 0;
    overflow-wrap: anywhere;
    white-space: pre-wrap;
  }
  &.signed code {
    position: relative;
    padding-left: 2ch;
  }
  code::before {
    position: absolute;
    left: 0;
  }
  ins {
    background: var(--added-fill);
    code::before {
      color: var(--good);
      content: '+';
    }
  }
  del {
    background: var(--removed-fill);
    code::before {
      color: var(--bad);
      content: '-';
    }
  }
  i {
    color: var(--text-quiet);
  }
  .link {
    padding: 4px 10px;
    font-family: var(--sans);
  }
  .keyword {
    color: var(--syntax-keyword);
  }
  .string {
    color: var(--syntax-string);
  }
  .constant {
    color: var(--syntax-constant);
  }
  .name {
    color: var(--syntax-name);
  }
  .comment {
    color: var(--text-quiet);
  }
}
</style>
