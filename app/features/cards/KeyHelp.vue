<script setup lang="ts">
import { t } from '../../locales/cards.ts'
import { t as common } from '../../locales/shell.ts'
import ModalDialog from '../../ui/ModalDialog.vue'
import { KEY_HELP } from './card-keys.ts'

defineEmits<{ close: [] }>()
</script>

<template>
  <ModalDialog :title="t('keys')" @close="$emit('close')">
    <dl>
      <div v-for="{ keys, does } in KEY_HELP" :key="does" class="row">
        <dt class="grow">{{ t(does) }}</dt>
        <dd v-for="key in keys" :key="key">
          <kbd>{{ key }}</kbd>
        </dd>
      </div>
    </dl>
    <template #actions>
      <button class="button" @click="$emit('close')">{{ common('close') }}</button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.row {
  padding: 5px 0;
}
kbd {
  padding: 2px 7px;
  border: 1px solid var(--line);
  border-radius: 6px;
  background: var(--fill);
}
</style>
