<template>
  <p>{{ note }}</p>
  <p v-html="note"></p> <!-- flaw: 79 -->
</template>
<script setup lang="ts">
import { useRoute } from 'vue-router'
const note: string = useRoute().query.note
</script>
