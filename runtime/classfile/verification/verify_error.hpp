#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>

namespace heddle::classfile {

/// Java's `VerifyError`. `what()` gives every detail, laid out as HotSpot does.
class VerifyError : public std::runtime_error {
 public:
  struct Details {
    std::string problem;  ///< Such as "Bad type on operand stack".
    std::string method;   ///< Such as "p/C.run(I)V".
    uint32_t bci = 0;
    std::string mnemonic;
    std::string found;  ///< Both types are empty unless the problem is a mismatch.
    std::string expected;
  };

  explicit VerifyError(Details details);
  const Details& details() const { return details_; }

 private:
  Details details_;
};

}  // namespace heddle::classfile
