#pragma once

#include "runtime/classfile/verification/verifier.hpp"

namespace heddle::classfile {

enum class Outcome { Malformed, Unverifiable, Accepted };

/// Puts any bytes through the reader, every decoder, the verifier and the reference maps. Throws only if one of them
/// breaks a promise, such as a decoder failing on an attribute that the reader passed.
Outcome exercise(Bytes bytes);

/// Throws unless the reference maps of a verified class agree with the types that inference gives it.
void compare_maps_with_inference(const ClassFile& file, ClassHierarchy& hierarchy);

}  // namespace heddle::classfile
