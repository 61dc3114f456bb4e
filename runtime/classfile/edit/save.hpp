#pragma once

#include "runtime/classfile/edit/class_index.hpp"
#include "runtime/classfile/edit/model.hpp"

namespace heddle::classfile {

struct SaveOptions {
  /// If false, a class that a VM would refuse is saved all the same. A method whose types cannot be inferred then has
  /// no frames but its own.
  bool verify = true;
};

/// The bytes of a class file. Builds the pool, widens instructions, computes the limits and frames that are not given,
/// and verifies the result. `index` answers for other classes. Throws `AssemblyError`.
std::vector<uint8_t> save_class(const ClassDef& definition, ClassIndex& index, const SaveOptions& options = {});

}  // namespace heddle::classfile
