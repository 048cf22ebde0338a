<script setup lang="ts">
// What the button beside DSH's context meter opens.
import { bridge } from '../../services/host.ts'
import { followOpenLog, openLiveSession } from '../../services/live-session.ts'
import { notifyFailure } from '../../services/notices.ts'
import { keepWorkWithDsh } from '../../services/work-sync.ts'
import FreePanel from './FreePanel.vue'

const sessionId = bridge?.surroundings().sessionId ?? ''

followOpenLog()
keepWorkWithDsh()
openLiveSession(sessionId).catch(notifyFailure)

async function announce(notice: string) {
  await bridge?.openSession(sessionId, notice)
  bridge?.dialog?.close()
}
</script>

<template>
  <FreePanel @cancel="bridge?.dialog?.close()" @freed="announce" />
</template>
