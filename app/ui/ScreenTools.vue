<script setup lang="ts">
// Puts a screen's own controls into the app's one toolbar.
</script>

<template>
  <Teleport defer to="#screen-tools"><slot /></Teleport>
</template>
