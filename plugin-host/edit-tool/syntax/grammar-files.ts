import { createRequire } from 'node:module'

const VS_CODE = '@vscode/tree-sitter-wasm/wasm'

/** The build copies these beside the plugin, and puts a module in place of this one that finds them there. */
export const GRAMMAR_FILES = {
  runtime: 'web-tree-sitter/web-tree-sitter.wasm',
  bash: `${VS_CODE}/tree-sitter-bash.wasm`,
  c: 'tree-sitter-c/tree-sitter-c.wasm',
  cpp: `${VS_CODE}/tree-sitter-cpp.wasm`,
  go: `${VS_CODE}/tree-sitter-go.wasm`,
  java: `${VS_CODE}/tree-sitter-java.wasm`,
  python: `${VS_CODE}/tree-sitter-python.wasm`,
  rust: `${VS_CODE}/tree-sitter-rust.wasm`,
  tsx: `${VS_CODE}/tree-sitter-tsx.wasm`,
  typescript: `${VS_CODE}/tree-sitter-typescript.wasm`,
}

export const grammarFile = (name: keyof typeof GRAMMAR_FILES): string =>
  createRequire(import.meta.url).resolve(GRAMMAR_FILES[name])
