import init, { initSync } from "../wasm/beiwang.js";
import { LoadError } from "./errors.js";

/** The file `beiwang/beiwang.wasm`: its URL, its bytes, or its compiled module. */
export type Wasm = string | URL | object;

let loading: Promise<void> | undefined;

/** Starts the module, once for all memories. */
export function load(wasm?: Wasm): Promise<void> {
  loading ??= start(wasm).catch((cause) => {
    loading = undefined;
    const advice = "if your bundler does not ship beiwang/beiwang.wasm, serve it and pass its URL as `wasm`";
    throw new LoadError(`the engine did not load (${cause}): ${advice}`, { cause });
  });
  return loading;
}

// Bundlers find the file by this very expression.
async function start(wasm: Wasm = new URL("../wasm/beiwang_bg.wasm", import.meta.url)): Promise<void> {
  const isFile = wasm instanceof URL && wasm.protocol === "file:";
  // Node cannot fetch a file. An import of its module would be followed by bundlers for the browser.
  const files = isFile ? globalThis.process?.getBuiltinModule("node:fs/promises") : undefined;
  // `init` looks at `Request` and `Response`, which makes Node load its whole HTTP client.
  if (files) initSync({ module: await files.readFile(wasm as URL) });
  else await init({ module_or_path: wasm });
}
