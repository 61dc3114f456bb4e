#pragma once

#include "runtime/classfile/edit/class_index.hpp"
#include "runtime/classfile/text/printer.hpp"

namespace heddle::classfile {

/// For printing a class that was loaded from `file`: each instruction's offset, and the types that inference finds on
/// the stack and in the locals before it runs. Where a method does not verify, the comment says why. `file` and
/// `index` must outlive the result.
Commentary type_commentary(const ClassFile& file, ClassIndex& index);

}  // namespace heddle::classfile
