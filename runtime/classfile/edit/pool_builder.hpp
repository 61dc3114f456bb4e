#pragma once

#include <map>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/classfile/edit/byte_writer.hpp"
#include "runtime/classfile/edit/model.hpp"

namespace heddle::classfile {

/// How many of an entry's fields are numbers rather than content: indices, a handle's kind or a bootstrap's place.
int field_count(Tag tag);
/// Whether the first of those fields is an index into the pool. The second always is.
bool starts_with_index(Tag tag);

/// The constant pool of a class that is being saved. An index never changes once given. Throws `AssemblyError`.
class PoolBuilder {
 public:
  /// Starts with `definition.pool`, and gives low indices to what `ldc` loads. `definition` must outlive this.
  explicit PoolBuilder(const ClassDef& definition);

  /// The first entry that is equal to `constant`, which is added if need be.
  uint16_t intern(const Constant& constant, Position position);
  /// The index to write for a mention of `constant`. Mentions must be made in the file's order: see `PoolEntry::uses`.
  uint16_t mention(const Constant& constant, Position position) { return choose_copy(intern(constant, position)); }
  uint16_t mention(Tag tag, std::string_view text, Position position) {
    return choose_copy(intern_text(tag, text, position));
  }
  void forget_mentions() { mentions_.clear(); }

  /// The first entry that is equal to one of `definition.pool`.
  uint16_t original_of(uint16_t index) const { return index < originals_.size() ? originals_[index] : index; }
  void write(ByteWriter& out) const;

 private:
  void keep(const std::vector<PoolEntry>& pool);
  void place_narrow_loads(const ClassDef& definition);
  std::string encode(const Constant& constant, Position position);
  uint16_t intern_text(Tag tag, std::string_view text, Position position);
  uint16_t add(std::string entry, Position position);
  uint16_t choose_copy(uint16_t original);

  std::vector<std::string> entries_{1};  ///< As they are written. Empty for an unusable index.
  std::unordered_map<std::string, uint16_t> indices_;
  std::unordered_map<std::string_view, uint16_t> bootstraps_;
  std::vector<uint16_t> originals_;
  std::map<std::pair<uint16_t, uint32_t>, uint16_t> copies_;  ///< By original and the number of the mention.
  std::unordered_map<uint16_t, uint32_t> mentions_;
};

}  // namespace heddle::classfile
