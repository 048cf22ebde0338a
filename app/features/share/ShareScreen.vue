<script setup lang="ts">
import { onUnmounted, watch } from 'vue'
import { t } from '../../locales/share.ts'
import { useOpenLog } from '../../services/open-log.ts'
import { navigate, route } from '../../services/route.ts'
import { useStaging } from '../../services/staging.ts'
import WorkProgress from '../../ui/WorkProgress.vue'
import HitList from './HitList.vue'
import { useShare } from './share.ts'
import ShareActions from './ShareActions.vue'
import ShareChoices from './ShareChoices.vue'
import SharePreview from './SharePreview.vue'
import TurnChoices from './TurnChoices.vue'

const log = useOpenLog()
const staging = useStaging()
const share = useShare()

// An unknown format has nothing staged, and is refused by name.
const isReady = () => Boolean(log.summary) && (staging.isReady || log.summary?.health === 'unsupported')
watch([isReady, () => staging.staged], ([ready]) => (ready ? share.open() : undefined), { immediate: true })
onUnmounted(share.close)
</script>

<template>
  <div v-if="share.review" class="share">
    <div class="side">
      <div class="choices">
        <div>
          <h2 class="section-title">{{ t('title') }}</h2>
          <p class="quiet">{{ t('promise') }} {{ staging.count ? t('withStaged') : '' }}</p>
        </div>
        <ShareChoices :review="share.review" />
        <TurnChoices :turns="share.review.choices" />
        <HitList :hits="share.review.hits" />
      </div>
      <ShareActions class="actions" />
    </div>
    <SharePreview :preview="share.review.preview" :aria-busy="share.reviewed !== share.options" />
  </div>
  <p v-else-if="share.failure" class="page-progress refused" role="alert">{{ share.failure() }}</p>
  <WorkProgress
    v-else
    class="page-progress"
    :progress="share.progress ?? log.progress"
    :label="t('searching')"
    @cancel="navigate({ log: route.log })"
  />
</template>

<style scoped>
.share {
  display: grid;
  grid-template: minmax(0, 1fr) / 420px minmax(0, 1fr);
  height: 100%;
}
.side {
  display: flex;
  flex-direction: column;
  border-right: 1px solid var(--line);
  font-size: 13.5px;
}
.choices {
  display: grid;
  flex: 1;
  grid-template-columns: minmax(0, 1fr);
  gap: 20px;
  align-content: start;
  padding: 20px;
  overflow-y: auto;
}
.refused {
  text-align: center;
}
@media (width < 860px) {
  .share {
    display: flex;
    flex-direction: column;
    height: auto;
  }
  .side {
    display: contents;
  }
  .choices {
    padding: 16px;
  }
  .actions {
    position: sticky;
    bottom: 0;
    order: 1;
  }
}
</style>
