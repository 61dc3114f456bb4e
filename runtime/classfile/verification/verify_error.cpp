#include "runtime/classfile/verification/verify_error.hpp"

#include <fmt/core.h>

namespace heddle::classfile {
namespace {

std::string message_of(const VerifyError::Details& details) {
  std::string message = fmt::format("{}\nException Details:\n  Location:\n    {} @{}: {}\n", details.problem,
                                    details.method, details.bci, details.mnemonic);
  if (!details.found.empty()) {
    message += fmt::format("  Reason:\n    Type {} is not assignable to {}\n", details.found, details.expected);
  }
  return message;
}

}  // namespace

VerifyError::VerifyError(Details details) : std::runtime_error(message_of(details)), details_(std::move(details)) {}

}  // namespace heddle::classfile
