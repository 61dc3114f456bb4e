#include "runtime/classfile/text/line_writer.hpp"

#include <fmt/core.h>

#include "runtime/classfile/edit/operand_tags.hpp"
#include "runtime/classfile/text/numbers.hpp"
#include "runtime/classfile/text/strings.hpp"

namespace heddle::classfile {
namespace {

constexpr size_t kCommentColumn = 56;

bool has(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

/// Whether a name and its descriptor can be told apart without quotes.
bool is_plain_pair(std::string_view name, std::string_view descriptor) {
  return is_bare_word(name) && is_bare_word(descriptor) && !has(name, '(') && !has(name, '.');
}

}  // namespace

LineWriter& LineWriter::start(size_t indent, std::string_view head) {
  line_start_ = out_.size();
  out_.append(indent_ = indent, ' ');
  at_start_ = true;
  return head.empty() ? *this : word(head);
}

void LineWriter::break_line(size_t indent) {
  out_ += '\n';
  line_start_ = out_.size();
  out_.append(indent, ' ');
  at_start_ = true;
}

void LineWriter::end(std::string_view comment) {
  if (!comment.empty()) {
    out_.resize(std::max(line_start_ + kCommentColumn, out_.size() + 2), ' ');
    out_.append("// ").append(comment);
  }
  out_ += '\n';
}

void LineWriter::separate() {
  if (!at_start_) out_ += ' ';
  at_start_ = false;
  flags_before_ = {};
  omitted_keyword_ = {};
}

LineWriter& LineWriter::word(std::string_view text) {
  separate();
  out_ += text;
  return *this;
}

LineWriter& LineWriter::quoted(std::string_view text) {
  separate();
  append_quoted(out_, text);
  return *this;
}

bool LineWriter::is_bare_name(std::string_view text) const {
  const bool is_flag = !flags_before_.empty() && (text.starts_with("0x") || code_for(flags_before_, text));
  return !is_flag && text != omitted_keyword_ && is_bare_word(text);
}

LineWriter& LineWriter::name(std::string_view text, std::string_view keyword, Words keywords) {
  return is_bare_name(text) && text != keyword && !code_for(keywords, text) ? word(text) : quoted(text);
}

LineWriter& LineWriter::flags(uint16_t flags, FlagSet set) {
  for (const Word& flag : flag_words(set)) {
    if ((flags & flag.code) != 0) word(flag.text);
    flags &= ~flag.code;
  }
  if (flags != 0) word(fmt::format("0x{:04x}", flags));
  flags_before_ = flag_words(set);
  return *this;
}

LineWriter& LineWriter::name_and_type(std::string_view member, std::string_view descriptor) {
  if (!is_plain_pair(member, descriptor) || !is_bare_name(member)) return quoted(member).name(descriptor);
  word(member);
  if (!descriptor.starts_with('(')) out_ += ' ';
  out_ += descriptor;
  return *this;
}

void LineWriter::member(const Constant& member, bool marks_interface) {
  if (marks_interface) word("interface");
  if (is_bare_word(member.owner) && !has(member.owner, '(') && is_plain_pair(member.name, member.descriptor)) {
    word(member.owner);
    out_.append(1, '.').append(member.name);
    if (!member.descriptor.starts_with('(')) out_ += ' ';
    out_ += member.descriptor;
  } else {
    quoted(member.owner).quoted(member.name).name(member.descriptor);
  }
}

LineWriter& LineWriter::method_handle(const Constant& handle) {
  word(word_for(handle_words(), static_cast<uint8_t>(handle.handle_kind)));
  member(handle, handle.member_tag == Tag::InterfaceMethodref && handle.handle_kind != ReferenceKind::InvokeInterface);
  return *this;
}

LineWriter& LineWriter::constant(const Constant& constant) {
  switch (constant.tag) {
    case Tag::Integer:
    case Tag::Long:
    case Tag::Float:
    case Tag::Double: return word(number_text(constant));
    case Tag::Utf8:
    case Tag::String: return quoted(constant.name);
    case Tag::Class: return word("class").name(constant.name);
    case Tag::MethodType: return word("method_type").name(constant.name);
    case Tag::MethodHandle: return word("method_handle").method_handle(constant);
    case Tag::Dynamic: word("dynamic"); [[fallthrough]];
    case Tag::InvokeDynamic: return name_and_type(constant.name, constant.descriptor).word(constant.owner);
    case Tag::NameAndType: return name_and_type(constant.name, constant.descriptor);
    case Tag::Fieldref:
    case Tag::Methodref:
    case Tag::InterfaceMethodref: member(constant, false); return *this;
    default: return name(constant.name);
  }
}

LineWriter& LineWriter::values(const Layout& layout, const std::vector<Value>& values) {
  for (size_t i = 0; i < layout.parts.size(); ++i)
    value(layout.parts[layout.part_in_text(i)], values.at(layout.part_in_text(i)));
  return *this;
}

void LineWriter::row(std::span<const Part> parts, const std::vector<Value>& values) {
  for (size_t i = 0; i < parts.size(); ++i) value(parts[i], values.at(i));
}

void LineWriter::value(const Part& part, const Value& value) {
  using Kind = Part::Kind;
  if (part.optional && value.constant.tag == Tag::Unusable && value.items.empty()) {
    omitted_keyword_ = part.keyword;
    return;
  }
  if (!part.keyword.empty()) word(part.keyword);
  switch (part.kind) {
    case Kind::U1:
    case Kind::U2: number(value.number); break;
    case Kind::Zero: break;
    case Kind::Flags: flags(value.number, part.flags); break;
    case Kind::Constant:
      part.tag == Tag::Utf8 || part.tag == Tag::Class ? name(value.constant.name) : constant(value.constant);
      break;
    case Kind::Quoted: quoted(value.constant.name); break;
    case Kind::Boolean:
      value.constant.bits > 1 ? constant(value.constant) : word(value.constant.bits != 0 ? "true" : "false");
      break;
    case Kind::Label:
    case Kind::End: word(value.text); break;
    case Kind::Rest: quoted(value.text); break;
    case Kind::List:
    case Kind::ShortList: list(value.items, true, [&](const Value& item) { row(part.parts, item.items); }); break;
    case Kind::Choice: {
      const Alternative* chosen = part.alternative(value.number);
      if (chosen == nullptr) throw AssemblyError({}, "a directive has an operand of an unknown kind");
      word(chosen->word).row(chosen->parts, value.items);
      break;
    }
  }
}

LineWriter& LineWriter::instruction(const Op& op, bool on_one_line) {
  if (op.wide) word("wide");
  word(info(op.opcode).mnemonic);
  if (const Tag tag = operand_tag(op.opcode); tag == Tag::Class) {
    name(op.constant.name);
  } else if (tag == Tag::Methodref) {
    member(op.constant, op.constant.tag == Tag::InterfaceMethodref);
  } else if (names_constant(op.opcode)) {
    constant(op.constant);
  }
  switch (info(op.opcode).operands) {
    case Operands::Byte:
      return op.opcode == Opcode::Newarray ? word(word_for(array_type_words(), op.number)) : number(op.number);
    case Operands::Short:
    case Operands::MultiArray: return number(op.number);
    case Operands::Local: return number(op.local);
    case Operands::Increment: return number(op.local).number(op.number);
    case Operands::Branch:
    case Operands::WideBranch: return word(op.target);
    case Operands::Switch: {
      std::vector<std::string> cases;
      for (const SwitchCase& one : op.cases) cases.push_back(fmt::format("{}: {}", one.key, one.target));
      cases.push_back("default: " + op.target);
      return list(cases, on_one_line, [&](const std::string& one) { word(one); });
    }
    default: return *this;
  }
}

}  // namespace heddle::classfile
