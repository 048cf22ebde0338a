/** Over the limit on a file's size that `LIMITS` sets. */
export const LARGE = 'rows\n'.repeat(100)
export const LIMITS = { maxFileBytes: 400 }
export const unticked = ({ files }) =>
  files.filter(({ selected }) => !selected).map(({ path, doubt }) => `${path} ${doubt?.reason}`)
