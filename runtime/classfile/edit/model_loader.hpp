#pragma once

// The state that load.cpp and load_code.cpp share. Everything is visited in the file's order, as saving will do, so
// that the two count the mentions of a constant alike.

#include <functional>

#include "runtime/classfile/edit/layouts.hpp"
#include "runtime/classfile/edit/load.hpp"

namespace heddle::classfile {

/// `index` must be usable.
Constant constant_at(const ConstantPool& pool, uint16_t index);

class ModelLoader {
 public:
  ModelLoader(const ClassFile& file, const LoadOptions& options) : file_(file), options_(options) {}

  ClassDef load();

 private:
  /// How an attribute was taken. Saving writes them in this order unless it is told another.
  enum class Taken { AsCode, AsDirectives, AsFramesOrRecord, AsBootstraps, Raw };
  /// Takes an attribute that has no layout, or declines. Throws `FormatError` to leave it raw.
  using Special = std::function<std::optional<Taken>(const Attribute&, std::string_view name)>;

  /// Abandons an attribute, which then stays raw.
  static void require(bool expressible) {
    if (!expressible) throw FormatError("not expressible");
  }

  void spend(size_t bytes);
  Constant mention(uint16_t index);
  Constant mention(uint16_t index, Tag tag);
  std::vector<MemberDef> load_members(std::span<const Member> members, Place place, ByteReader& in);
  AttributeSet load_attributes(Attributes attributes, Place place, const Special& special = {});
  bool load_directives(std::span<const Layout> layouts, Bytes bytes, std::vector<Directive>& directives);
  std::vector<Value> load_row(std::span<const Part> parts, ByteReader& in, int depth);
  std::vector<MemberDef> load_components(Bytes bytes);
  std::vector<Bootstrap> load_bootstraps();
  void keep_pool(ClassDef& definition);

  // In load_code.cpp.
  struct Marks;
  Body load_body(const Code& code);
  std::vector<Op> load_ops(const Code& code);
  std::optional<Taken> load_marks(const Code& code, const Attribute& attribute, std::string_view name, Marks& marks);
  std::vector<FrameItem> load_items(const std::vector<StackMapItem>& items);
  std::string label_at(uint32_t bci);
  bool starts_instruction(uint32_t bci) const { return bci + size_t{1} < boundaries_.size() && boundaries_[bci]; }

  const ClassFile& file_;
  const LoadOptions& options_;
  std::vector<uint16_t> mentions_;
  bool needs_pool_ = false;
  size_t spent_ = 0;
  std::vector<bool> boundaries_;  ///< Of the instructions of the code that is being loaded, and its end.
  std::vector<bool> labelled_;
};

}  // namespace heddle::classfile
