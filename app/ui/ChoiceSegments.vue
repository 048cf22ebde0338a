<script setup lang="ts" generic="Choice extends string">
defineProps<{
  label: string
  choices: readonly Choice[]
  nameOf: (choice: Choice) => string
  isOff?: (choice: Choice) => boolean
}>()
const chosen = defineModel<Choice>({ required: true })
</script>

<template>
  <div class="segments" role="group" :aria-label="label">
    <button
      v-for="choice in choices"
      :key="choice"
      :aria-pressed="choice === chosen"
      :disabled="isOff?.(choice)"
      @click="chosen = choice"
    >
      {{ nameOf(choice) }}
    </button>
  </div>
</template>
