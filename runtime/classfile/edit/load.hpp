#pragma once

#include <memory_resource>

#include "runtime/classfile/edit/model.hpp"

namespace heddle::classfile {

struct LoadOptions {
  /// Keeps the pool, the limits, the frames and the order of attributes, so that saving gives the same bytes.
  bool exact = false;
  /// The pool is also kept if an attribute that stays raw may refer to it.
  bool keep_pool = false;
};

/// `read_class` for a tool: checks the format, and accepts modules and any version. Throws `FormatError`.
const ClassFile& read_any_class(Bytes bytes, std::pmr::memory_resource& arena);

/// `file` must have been read as untrusted. Its code need not verify: an attribute that the model cannot express, such
/// as code with a jump into an instruction, stays raw. Throws `AssemblyError` past `kMaxModelBytes`.
ClassDef load_class(const ClassFile& file, const LoadOptions& options = {});
/// Also throws `FormatError`.
ClassDef load_class(Bytes bytes, const LoadOptions& options = {});

/// One instruction of verified code. A label is `L` and an offset; a bootstrap method is `B` and its index.
Op load_instruction(const ClassFile& file, const Code& code, uint32_t bci);

}  // namespace heddle::classfile
