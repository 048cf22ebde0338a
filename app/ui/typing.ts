/** Whether a key or a paste is meant for a text field, including one in a shadow root. */
export const isTyping = (event: Event) =>
  event
    .composedPath()
    .some((node) => node instanceof Element && node.matches('input, textarea, [contenteditable=true]'))
