import { nodeBundle } from '../.ci/node-bundle.js'

export default nodeBundle('host', {
  index: 'plugin-host/dsh/plugin.ts',
  'edit-tool': 'plugin-host/dsh/edit-tool/plugin.ts',
  'checkpoint-worker': 'plugin-host/checkpoints/checkpoint-worker.ts',
})
