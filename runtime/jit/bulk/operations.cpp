#include "runtime/jit/bulk/operations.hpp"

#include "runtime/jit/bulk/attempts.hpp"

namespace heddle::runtime::jit {

const BulkOperation* find_bulk_operation(const Method& method) {
  for (const auto operations : {bulk::arrays(), bulk::big_integers(), bulk::ciphers(), bulk::digests()}) {
    for (const BulkOperation& operation : operations) {
      if (operation.name == method.name && operation.holder == method.holder->name &&
          method.descriptor.starts_with(operation.descriptor)) {
        return operation.is_supported ? &operation : nullptr;
      }
    }
  }
  return nullptr;
}

}  // namespace heddle::runtime::jit
