export const KIB = 1024
export const MIB = 1024 * KIB
export const MAX_DECODED_BYTES = 2048 * MIB
/** The decoder holds a frame's input and output in one 2 GiB heap. */
export const MAX_FRAME_BYTES = 1024 * MIB
export const MAX_ROW_BYTES = 256 * MIB
export const MAX_DEPTH = 500
