<script setup lang="ts">
// Draws what other features add at one place. Its other attributes become their props.
import { inject } from 'vue'
import { type Addition, ADDITIONS } from './additions.ts'

defineOptions({ inheritAttrs: false })
defineProps<{ place: Addition['place'] }>()

const additions = inject(ADDITIONS, [])
</script>

<template>
  <template v-for="(addition, at) in additions" :key="at">
    <component :is="addition.component" v-if="addition.place === place" v-bind="$attrs" />
  </template>
</template>
