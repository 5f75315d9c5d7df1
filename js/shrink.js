// Compresses a tarball again with Zopfli, which saves some 4% on npm's gzip. Usage: shrink.js TARBALL

import { readFileSync, writeFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { gzipAsync } from "@gfx/zopfli";

const [tarball] = process.argv.slice(2);
writeFileSync(tarball, await gzipAsync(gunzipSync(readFileSync(tarball)), { numiterations: 4 }));
