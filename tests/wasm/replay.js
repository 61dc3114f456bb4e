// Repeats on CLASS.wasm the calls that Oracle has written to standard input, and prints those that end otherwise.
"use strict";
const fs = require("fs");

const views = {Z: Uint8Array, B: Int8Array, C: Uint16Array, S: Int16Array, I: Int32Array, J: BigInt64Array,
               F: Float32Array, D: Float64Array, "[": Uint32Array};
const names = {Z: "boolean", B: "byte", C: "char", S: "short", I: "int", J: "long", F: "float", D: "double"};
const real = new Float64Array(1);
const bits = new BigInt64Array(real.buffer);
const modules = new Map();
let wasm, held;

function elements(type, address) {
  return new views[type[1]](wasm.memory.buffer, address + 16, new Int32Array(wasm.memory.buffer, address + 12, 1)[0]);
}

function decode(type, value) {
  if (type[0] === "[") {
    if (value === null) return 0;
    const contents = value.map(one => decode(type.slice(1), one));
    const address = wasm[`new ${names[type.at(-1)]}${"[]".repeat(type.length - 1)}`](value.length);
    elements(type, address).set(contents);
    held.push(address);
    return address;
  }
  bits[0] = BigInt(value);
  return "FD".includes(type) ? real[0] : type === "J" ? bits[0] : Number(value);
}

function encode(type, value) {
  if (type === "V" || (type[0] === "[" && value === 0)) return null;
  if (type[0] === "[") return Array.from(elements(type, value), one => encode(type.slice(1), one));
  if (!"FD".includes(type)) return String(value);
  real[0] = value;
  return String(Number.isNaN(value) ? 0x7ff8000000000000n : bits[0]);
}

let calls = 0, traps = 0, wrong = 0;
for (const line of fs.readFileSync(0, "utf8").trim().split("\n")) {
  const [holder, name, descriptor, values, expected] = JSON.parse(line);
  if (!modules.has(holder)) {
    modules.set(holder, new WebAssembly.Instance(new WebAssembly.Module(fs.readFileSync(holder + ".wasm"))).exports);
  }
  [wasm, held] = [modules.get(holder), []];
  const types = descriptor.match(/\[*[A-Z]/g);
  let actual;
  try {
    const result = (wasm[name + descriptor] ?? wasm[name])(...values.map((value, i) => decode(types[i], value)));
    actual = encode(types.at(-1), result);
    if (types.at(-1)[0] === "[") held.push(result);
  } catch (error) {
    if (!(error instanceof WebAssembly.RuntimeError)) throw error;
    actual = "trap";
    traps++;
  }
  for (const address of held) wasm["release array"](address);
  calls++;
  if (JSON.stringify(actual) !== JSON.stringify(expected) && wrong++ < 20) console.log(line, "but got", actual);
}
console.log(`${calls} calls, ${traps} traps, ${wrong} wrong`);
process.exitCode = wrong === 0 && traps < calls / 2 ? 0 : 1;
