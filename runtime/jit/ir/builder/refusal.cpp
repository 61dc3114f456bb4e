#include "runtime/jit/ir/builder/refusal.hpp"

namespace heddle::runtime::jit {
namespace {

/// Bits of liveness, one for each local at each bci.
constexpr size_t kMostAnalysed = size_t{32} << 20;

}  // namespace

std::string_view refusal_of(const Method& method) {
  if (!method.is_interpreted()) return "it has no bytecode";
  if (method.code().bytecode.size() * method.max_locals > kMostAnalysed ||
      method.max_locals + method.code().max_stack >= UINT16_MAX) {
    return "it has too many locals";
  }
  return {};
}

}  // namespace heddle::runtime::jit
