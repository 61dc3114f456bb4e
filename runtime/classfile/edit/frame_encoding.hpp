#pragma once

#include <string>
#include <vector>

#include "runtime/classfile/stack_map_table.hpp"

namespace heddle::classfile {

constexpr bool has_stack_maps(uint16_t major_version) { return major_version >= major_version_of(6); }

/// The offsets at which type checking needs a frame, in order. The code must be whole instructions.
std::vector<uint32_t> frame_offsets(const Code& code);

/// Whether one frame of a `StackMapTable` can say all that `frame` does.
bool is_encodable(const StackMapFrame& frame);
/// The inverse of `decode_stack_map_table`. The frames must be encodable, and their offsets must ascend.
std::string encode_stack_map_table(const std::vector<StackMapFrame>& frames);

}  // namespace heddle::classfile
