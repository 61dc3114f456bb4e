// JavaScript on Rhino: the language, its library, and calls to and from Java.

function show(label, value) {
  print(label + ": " + JSON.stringify(value));
}

function fibonacci(n) {
  return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2);
}
show("recursion", fibonacci(23));

function* primes() {
  var found = [];
  for (var n = 2; ; n++) {
    if (found.every(p => n % p)) {
      found.push(n);
      yield n;
    }
  }
}
var sequence = primes();
show("generators", Array.from({length: 200}, () => sequence.next().value).slice(-3));

var seed = 1;
var numbers = Array.from({length: 5000}, () => (seed = seed * 16807 % 2147483647));
show("sorting", numbers.sort((a, b) => a - b).filter((_, i) => i % 1000 == 0));
show("numbers", [0.1 + 0.2, 1e21, (255.5).toString(16), Math.sqrt(2).toFixed(12), -7 >>> 1, String(2n ** 100n)]);
show("patterns", "a heddle lifts the warp".replace(/(\w)(\w*)/g, (_, head, tail) => tail + head.toUpperCase()));
show("json", JSON.parse('{"a": [1, {"b": null}], "c": "\\u00e9"}').a);
show("dates", new Date(Date.UTC(2000, 1, 29, 12)).toISOString());
show("typed arrays", Array.from(new Uint8Array(new Float64Array([Math.PI]).buffer)));
show("maps", Array.from(new Map(numbers.map(n => [n % 5, n]))));

var total = 0;
for (var i = 0; i < 200; i++) total += new Function("x", "return x * " + i)(2);
show("generated functions", total);

try {
  java.lang.Integer.parseInt("warp");
} catch (error) {
  show("java exceptions", String(error.javaException));
}

var list = new java.util.ArrayList(["weft", "heddle", "warp"]);
java.util.Collections.sort(list, (a, b) => a.length - b.length || (a < b ? -1 : 1));
show("interfaces", String(list));
show("adapters", String(new JavaAdapter(java.lang.Object, {toString: () => "adapted"}).toString()));

var sum = new java.util.concurrent.atomic.AtomicLong();
[15, 16, 17, 18].map(n => spawn(() => sum.addAndGet(fibonacci(n)))).forEach(thread => thread.join());
show("threads", sum.get());
