#pragma once

#include <span>
#include <string>
#include <vector>

namespace heddle::runtime {
struct Method;
class Thread;
}  // namespace heddle::runtime

namespace heddle::runtime::jit::wasm {

struct Export {
  /// In UTF-8.
  std::string name;
  Method* method;
};

struct Module {
  /// In WebAssembly's text format. Empty if anything is refused.
  std::string text;
  /// For each method that cannot be compiled: why, and the calls that lead to it.
  std::vector<std::string> refusals;
};

/// Compiles static methods of linked classes, and all that they call. Runs none of the program's own code.
Module compile_module(Thread& thread, std::span<const Export> exports);

}  // namespace heddle::runtime::jit::wasm
