#pragma once

// A class as plain values that can be changed freely: constants are spelled out, and code has labels instead of
// offsets. `load_class` and `parse_classes` make one; `save_class` and `print_class` write it. All text is modified
// UTF-8.

#include <bit>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <variant>
#include <vector>

#include "runtime/classfile/class_file.hpp"
#include "runtime/classfile/limits.hpp"
#include "runtime/classfile/opcode_table.hpp"
#include "runtime/classfile/stack_map_table.hpp"

namespace heddle::classfile {

/// Where something stood in assembler text, counted from 1, or zeros. The column is in bytes.
struct Position {
  uint32_t line = 0;
  uint32_t column = 0;
};

/// Text that cannot be parsed, or a class that cannot be saved.
class AssemblyError : public std::runtime_error {
 public:
  AssemblyError(Position where, const std::string& problem) : std::runtime_error(problem), position(where) {}

  Position position;
};

/// Bounds the memory that one `ClassDef` takes, whatever it is made from.
inline constexpr size_t kMaxModelBytes = size_t{256} << 20;

struct Constant {
  static Constant of_int(int32_t value) { return {.tag = Tag::Integer, .bits = static_cast<uint32_t>(value)}; }
  static Constant of_long(int64_t value) { return {.tag = Tag::Long, .bits = static_cast<uint64_t>(value)}; }
  static Constant of_float(float value) { return {.tag = Tag::Float, .bits = std::bit_cast<uint32_t>(value)}; }
  static Constant of_double(double value) { return {.tag = Tag::Double, .bits = std::bit_cast<uint64_t>(value)}; }
  static Constant of_string(std::string text) { return {.tag = Tag::String, .name = std::move(text)}; }
  static Constant of_class(std::string name) { return {.tag = Tag::Class, .name = std::move(name)}; }
  /// A method of a class if the descriptor starts with a parenthesis, and otherwise a field.
  static Constant of_member(std::string owner, std::string name, std::string descriptor) {
    const Tag tag = descriptor.starts_with('(') ? Tag::Methodref : Tag::Fieldref;
    return {.tag = tag, .owner = std::move(owner), .name = std::move(name), .descriptor = std::move(descriptor)};
  }

  /// Whether loading it pushes two slots.
  bool is_wide() const {
    return tag == Tag::Long || tag == Tag::Double || (tag == Tag::Dynamic && (descriptor == "J" || descriptor == "D"));
  }
  bool operator==(const Constant&) const = default;

  Tag tag = Tag::Unusable;         ///< `Unusable` where a constant is optional and absent.
  Tag member_tag = Tag::Unusable;  ///< What a method handle refers to.
  ReferenceKind handle_kind = {};
  uint64_t bits = 0;            ///< Of a number.
  std::string owner = {};       ///< A member's class, or the label of a dynamic constant's `Bootstrap`.
  std::string name = {};        ///< Also the text of a string, and the descriptor of a method type.
  std::string descriptor = {};  ///< Of a member or a dynamic constant.
};

/// One operand of a directive. Its `Part` in layouts.hpp says which members count.
struct Value {
  uint16_t number = 0;
  std::string text = {};
  Constant constant = {};
  std::vector<Value> items = {};
};

/// An attribute, or one row of an attribute that is a table. It is one line of assembler text.
struct Directive {
  std::string name;           ///< Such as ".throws".
  std::vector<Value> values;  ///< In the class file's order.
  Position position = {};
};

struct RawAttribute {
  std::string name;
  std::string bytes;
};

struct AttributeSet {
  std::vector<Directive> directives = {};
  std::vector<RawAttribute> raw = {};
  std::vector<std::string> order = {};  ///< Names of attributes that are to be written first.
};

struct SwitchCase {
  int32_t key;
  std::string target;
};

/// An instruction. It is saved in the form that it names if the operands fit, and otherwise in a wider one.
struct Op {
  Opcode opcode = Opcode::Nop;
  bool wide = false;
  uint16_t local = 0;
  int32_t number = 0;  ///< What is pushed or added, the code of an element type, or a count of dimensions.
  Constant constant = {};
  std::string target = {};  ///< The label of a jump or of a switch's default.
  std::vector<SwitchCase> cases = {};
  uint32_t bci = 0;  ///< Where it was loaded from. Saving ignores it.
  Position position = {};
};

struct Label {
  std::string name;
  Position position = {};
};

/// The source line of the instructions that follow.
struct Line {
  uint16_t number;
};

struct FrameItem {
  StackMapItem::Kind kind;
  std::string name = {};  ///< A class, or the label of a `new`.
};

/// The stack map frame at the next instruction, as a change to the one before it.
struct FrameDef {
  bool replaces_locals = false;
  uint8_t chopped_locals = 0;
  std::vector<FrameItem> added_locals = {};
  std::vector<FrameItem> stack = {};
  Position position = {};
};

using Statement = std::variant<Op, Label, Line, FrameDef>;

struct Catch {
  std::optional<std::string> type;  ///< Empty to catch everything.
  std::string start;
  std::string end;
  std::string handler;
  Position position = {};
};

/// What is not given is computed on saving: each limit, and the frames unless there is a `FrameDef`.
struct Body {
  std::vector<Statement> statements = {};
  std::vector<Catch> catches = {};
  std::optional<uint16_t> max_stack = {};
  std::optional<uint16_t> max_locals = {};
  bool without_frames = false;
  AttributeSet attributes = {};
};

/// A field, a method or a record component.
struct MemberDef {
  uint16_t access = 0;
  std::string name;
  std::string descriptor;
  std::optional<Body> body = {};
  AttributeSet attributes = {};
  Position position = {};
};

struct Bootstrap {
  std::string label;
  Constant method;
  std::vector<Constant> arguments = {};
  Position position = {};
};

/// A constant that keeps its index.
struct PoolEntry {
  Constant constant;  ///< Of an entry that is made of indices, saving heeds only the tag.
  uint16_t first = 0;
  uint16_t second = 0;
  /// If an earlier entry is equal: which mentions of that constant, counted from 1 through the file, use this one.
  std::vector<uint32_t> uses = {};
};

/// The indices that a constant takes in the pool.
constexpr int pool_slots(Tag tag) { return tag == Tag::Long || tag == Tag::Double ? 2 : 1; }

struct ClassDef {
  uint16_t major_version = major_version_of(17);
  uint16_t minor_version = 0;
  uint16_t access = kAccPublic | kAccSuper;
  std::string name;
  std::string super_name = "java/lang/Object";  ///< Empty for none.
  std::vector<std::string> interfaces = {};
  std::vector<MemberDef> fields = {};
  std::vector<MemberDef> methods = {};
  std::optional<std::vector<MemberDef>> components = {};  ///< Present in a record.
  std::vector<Bootstrap> bootstraps = {};
  AttributeSet attributes = {};
  std::vector<PoolEntry> pool = {};  ///< The start of the constant pool. Saving appends what it lacks.
  Position position = {};
};

/// Visits the instructions of all the class's methods.
template <typename Visit>
void for_each_op(const ClassDef& definition, Visit visit) {
  for (const MemberDef& method : definition.methods) {
    if (!method.body) continue;
    for (const Statement& statement : method.body->statements) {
      if (const Op* op = std::get_if<Op>(&statement)) visit(*op);
    }
  }
}

}  // namespace heddle::classfile
