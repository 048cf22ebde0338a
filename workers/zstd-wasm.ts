// The package's `exports` do not list its WebAssembly file.
export { default as zstdWasm } from '../node_modules/@bokuweb/zstd-wasm/dist/web/zstd.wasm?url'
