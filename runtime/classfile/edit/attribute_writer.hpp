#pragma once

#include <functional>

#include "runtime/classfile/edit/code_layout.hpp"
#include "runtime/classfile/edit/layouts.hpp"

namespace heddle::classfile {

/// Writes a count of two bytes, or throws `AssemblyError` if there are too many of `what`.
void write_count(ByteWriter& out, size_t count, std::string_view what, Position position);

/// Gathers the attributes of one owner, and writes them in the order that the owner asks for. Their content is made
/// only then, so that constants are mentioned in the file's order. Throws `AssemblyError`.
class AttributeWriter {
 public:
  using Content = std::function<void(ByteWriter&)>;

  /// `code` resolves labels, and is null outside code.
  AttributeWriter(const AttributeSet& set, PoolBuilder& pool, Position owner, const CodeLayout* code = nullptr)
      : set_(set), pool_(pool), owner_(owner), code_(code) {}

  void add(std::string_view name, Content content) { pending_.push_back({name, std::move(content)}); }
  void add_directives(Place place);
  /// Adds the raw attributes, and writes the count and all attributes.
  void write(ByteWriter& out);

 private:
  struct Pending {
    std::string_view name;
    Content content;
  };

  void write_rows(const Layout& layout, ByteWriter& out);
  void write_row(std::span<const Part> parts, const std::vector<Value>& values, Position position, ByteWriter& out);

  const AttributeSet& set_;
  PoolBuilder& pool_;
  Position owner_;
  const CodeLayout* code_;
  std::vector<Pending> pending_;
};

}  // namespace heddle::classfile
