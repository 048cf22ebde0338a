<script setup lang="ts">
import { CircleAlert, Info, X } from '@lucide/vue'
import { t } from '../locales/shell.ts'
import { dismiss, notices } from '../services/notices.ts'
</script>

<template>
  <div class="notices" aria-live="polite">
    <button v-if="notices.length > 2" class="button small" @click="notices = []">
      {{ t('dismissAll', { count: notices.length }) }}
    </button>
    <div
      v-for="(notice, at) in notices"
      :key="at"
      class="notice"
      :class="notice.tone"
      :role="notice.tone === 'error' ? 'alert' : 'status'"
    >
      <component :is="notice.tone === 'error' ? CircleAlert : Info" class="sign" />
      <div class="grow">
        <strong>{{ notice.title() }}</strong>
        <p v-if="notice.detail" class="quiet">{{ notice.detail() }}</p>
        <button v-if="notice.action" class="button primary small" @click="notice.action.run()">
          {{ notice.action.label() }}
        </button>
      </div>
      <button class="icon-button" :title="t('dismiss')" @click="dismiss(notice)"><X /></button>
    </div>
  </div>
</template>

<style scoped>
.notices {
  position: fixed;
  z-index: 20;
  right: 0;
  /* Above a screen's bar of actions. */
  bottom: 44px;
  display: grid;
  gap: 8px;
  width: min(460px, 100vw);
  max-height: 70dvh;
  overflow: auto;
}
.notices:has(.notice) {
  padding: 16px;
}
.notices > .button {
  justify-self: end;
}
.notice {
  display: flex;
  gap: 10px;
  padding: 8px 8px 14px 14px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
  background: var(--surface-raised);
  box-shadow: 0 4px 14px #0002;
  overflow-wrap: anywhere;
}
.sign {
  margin-top: 8px;
  color: var(--accent);
}
.error .sign {
  color: var(--bad);
}
.grow {
  padding-top: 5px;
}
.grow .button {
  margin-top: 8px;
}
</style>
