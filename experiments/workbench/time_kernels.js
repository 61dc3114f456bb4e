// node time_kernels.js Kernels.wasm NAME ARGUMENT...: each kernel's result, and the best of 25 times.
"use strict";
const [path, ...words] = process.argv.slice(2);
const kernels = new WebAssembly.Instance(new WebAssembly.Module(require("fs").readFileSync(path))).exports;
for (let i = 0; i < words.length; i += 2) {
  let result, best = Infinity;
  for (let round = 0; round < 25; round++) {
    const start = performance.now();
    result = kernels[words[i]](Number(words[i + 1]));
    best = Math.min(best, performance.now() - start);
  }
  console.log(`${words[i]} ${result} ${best.toFixed(3)} ms`);
}
