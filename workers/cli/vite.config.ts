import { nodeBundle } from '../../.ci/node-bundle.js'

export default nodeBundle('cli', {
  'message-forge': 'workers/cli/main.ts',
  'search-thread': 'workers/cli/search-thread.ts',
})
