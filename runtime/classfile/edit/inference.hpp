#pragma once

#include <functional>

#include "runtime/classfile/edit/class_writer.hpp"
#include "runtime/classfile/edit/open_types.hpp"
#include "runtime/classfile/flow/frame.hpp"

namespace heddle::classfile {

/// The error's cause on one line, without its place.
std::string problem_of(const VerifyError& error);

/// Throws `VerifyError` if analysing the method would pass `kMaxFrameSlots`. Returns how deep its stack may then get.
uint16_t affordable_stack(const ClassFile& file, const Member& method);

/// Calls `visit` with the types on entry to each reachable instruction, in order. Throws `VerifyError`, or
/// `FormatError` for a malformed exception table.
void infer_types(const ClassFile& file, const Member& method, OpenTypes& types,
                 const std::function<void(uint32_t bci, const Frame&)>& visit);

/// The depth of the stack and, given a pool for their classes, the frames. Throws as `infer_types` does.
Inferred infer_limits_and_frames(const ClassFile& file, const Member& method, OpenTypes& types, PoolBuilder* pool);

}  // namespace heddle::classfile
