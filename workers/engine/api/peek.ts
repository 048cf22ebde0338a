/** A smaller file is diagnosed whole in about the time that a look at its tail would take. */
export const MIN_PEEKED_BYTES = 512 * 1024
