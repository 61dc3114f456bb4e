#pragma once

#include "runtime/classfile/edit/code_layout.hpp"

namespace heddle::classfile {

/// What type inference has found out about one method.
struct Inferred {
  struct Range {
    uint32_t start;
    uint32_t end;
  };

  uint16_t max_stack = 0;
  std::vector<StackMapFrame> frames;
  std::vector<Range> unreachable;  ///< Ascending. No frame can describe such code, so it becomes `nop`s and `athrow`.
};

/// Turns a class into bytes, and checks only that it can be encoded. Throws `AssemblyError`.
class ClassWriter {
 public:
  /// `definition` must outlive this.
  explicit ClassWriter(const ClassDef& definition);

  /// May be called again, and then gives every constant and instruction the same place. Where nothing has been
  /// inferred, a method has no frames but its own, and a stack that is certainly deep enough.
  std::string write();
  void set_inferred(size_t method, Inferred inferred) { inferred_[method] = std::move(inferred); }

  PoolBuilder& pool() { return pool_; }
  /// After `write`.
  Position position_at(size_t method, uint32_t bci) const;

 private:
  void write_member(size_t index, bool is_method, ByteWriter& out);
  void write_code(size_t index, ByteWriter& out);
  void write_handlers(const Body& body, const CodeLayout& code, const Inferred& inferred, ByteWriter& out);
  std::vector<StackMapFrame> given_frames(const Body& body, const CodeLayout& code);
  void write_components(ByteWriter& out);
  void write_bootstraps(ByteWriter& out);

  const ClassDef& class_;
  PoolBuilder pool_;
  std::vector<std::optional<CodeLayout>> layouts_;
  std::vector<std::optional<Inferred>> inferred_;
};

}  // namespace heddle::classfile
