// Gives the app in an iframe the colours and fonts that DSH's page has, also those of a theme or a font of the user's.

/** The app's tokens, each with DSH's. */
const TOKENS = {
  surface: 'dsw-alias-bg-base',
  'surface-quiet': 'dsw-specific-sidebar-fill',
  'surface-raised': 'dsw-alias-bg-layer-1',
  fill: 'dsw-alias-markdown-tag',
  hover: 'dsw-alias-interactive-bg-hover',
  line: 'dsw-alias-border-l2',
  'line-faint': 'dsw-alias-border-l1',
  text: 'dsw-alias-label-primary',
  'text-quiet': 'dsw-alias-label-secondary',
  brand: 'dsw-alias-state-business-primary',
  'added-fill': 'dsw-alias-file-diff-added-bg',
  'removed-fill': 'dsw-alias-file-diff-deleted-bg',
  sans: 'dsw-font-family',
  'code-fonts': 'ds-font-family-code',
}

/** Returns the way to stop. A token that this DSH lacks keeps the app's own value. */
export function lendLook({ style }: HTMLElement) {
  function copy() {
    const given = getComputedStyle(document.body)
    for (const [ours, theirs] of Object.entries(TOKENS))
      style.setProperty(`--${ours}`, given.getPropertyValue(`--${theirs}`))
  }
  // DSH sets its theme and its fonts through the attributes of the body.
  const observer = new MutationObserver(copy)
  observer.observe(document.body, { attributes: true })
  copy()
  return () => observer.disconnect()
}
