#include "runtime/classfile/text/operand_parser.hpp"

#include <fmt/core.h>

#include "runtime/classfile/names.hpp"
#include "runtime/classfile/text/numbers.hpp"

namespace heddle::classfile {
namespace {

using Kind = Part::Kind;
constexpr size_t kLongestLabel = 1000;
constexpr size_t kNowhere = std::string_view::npos;

/// Refuses only what no version allows. Saving applies the rules of the class's own.
std::string checked(const Token& token, bool (*is_legal)(std::string_view, uint16_t), std::string_view what) {
  std::string text = token.text();
  if (!is_legal(text, kNewestMajorVersion) && !is_legal(text, kOldestMajorVersion)) Lexer::fail_expecting(what, token);
  return text;
}

/// Cuts a word in two before `at`, and returns the second part.
Token split(Token& word, size_t at) {
  Token rest = word;
  rest.source = word.source.substr(at);
  rest.position.column += at;
  word.source = word.source.substr(0, at);
  return rest;
}

size_t find_in_word(const Token& token, char c) {
  return token.kind == Token::Kind::Word ? token.source.find(c) : kNowhere;
}

std::string checked_class_name(const Token& token) {
  return checked(token, is_class_name, "a class such as java/lang/String");
}

std::string checked_method_descriptor(const Token& token) {
  return checked(token, is_method_descriptor, "a method descriptor such as (ILjava/lang/String;)V");
}

Constant finish_name_and_type(Lexer& in, Token name, Describes kind) {
  const size_t parenthesis = find_in_word(name, '(');
  const Token type = parenthesis != kNowhere ? split(name, parenthesis) : in.expect_text("a descriptor");
  Constant result{.tag = Tag::NameAndType};
  if (kind == Describes::Either) {
    result.name = name.text();
    result.descriptor = type.text();
  } else if (kind == Describes::Method) {
    result.name = checked(name, is_method_name, "a method's name");
    result.descriptor = checked_method_descriptor(type);
  } else {
    result.name = checked(name, is_field_name, "a field's name");
    result.descriptor = checked(type, is_field_descriptor, "a field descriptor such as I or Ljava/lang/String;");
  }
  return result;
}

Constant parse_constant(Lexer& in, const Part& part) {
  if (part.kind == Kind::Boolean && (in.peek().is("true") || in.peek().is("false"))) {
    return Constant::of_int(in.take().is("true") ? 1 : 0);
  }
  switch (part.tag) {
    case Tag::Unusable: return parse_literal(in);
    case Tag::Integer:
    case Tag::Long:
    case Tag::Float:
    case Tag::Double: return parse_typed_number(in, part.tag);
    case Tag::Class: return Constant::of_class(parse_class_name(in));
    case Tag::NameAndType: return parse_name_and_type(in, Describes::Either);
    default: return {.tag = part.tag, .name = in.expect_text(part.kind == Kind::Quoted ? "a string" : "a name").text()};
  }
}

/// Takes the part's keyword, and returns whether the part is there.
bool starts(Lexer& in, const Part& part) {
  if (!part.optional) {
    if (!part.keyword.empty()) in.expect(part.keyword);
    return true;
  }
  if (!part.keyword.empty()) return in.accept(part.keyword);
  return part.kind == Kind::List ? in.peek().kind == Token::Kind::Open : !in.at_line_end();
}

const Alternative& parse_alternative(Lexer& in, const Part& part) {
  std::vector<Word> words;
  for (const Alternative* one = part.alternatives; !one->word.empty(); ++one) words.push_back({one->word, one->code});
  return *part.alternative(in.expect(words, "a kind"));
}

Value parse_value(Lexer& in, const Part& part, int depth) {
  const auto parse_row = [&](std::span<const Part> parts, int row_depth) {
    if (row_depth > kMaxValueNesting) throw AssemblyError(in.peek().position, "lists may nest at most 64 deep");
    std::vector<Value> row;
    row.reserve(parts.size());
    for (const Part& inner : parts) row.push_back(parse_value(in, inner, row_depth));
    return row;
  };
  Value value;
  if (!starts(in, part)) return value;
  switch (part.kind) {
    case Kind::U1: value.number = in.expect_integer("a number", 0, UINT8_MAX); break;
    case Kind::U2: value.number = parse_u2(in, "a number"); break;
    case Kind::Zero: break;
    case Kind::Flags: value.number = parse_flags(in, part.flags); break;
    case Kind::Constant:
    case Kind::Quoted:
    case Kind::Boolean: value.constant = parse_constant(in, part); break;
    case Kind::Label:
    case Kind::End: value.text = parse_label(in); break;
    case Kind::Rest: value.text = in.expect_text("a string").text(); break;
    case Kind::List:
    case Kind::ShortList:
      in.expect_list([&] { value.items.push_back({.items = parse_row(part.parts, depth + 1)}); });
      break;
    case Kind::Choice: {
      const Alternative& chosen = parse_alternative(in, part);
      value.number = chosen.code;
      value.items = parse_row(chosen.parts, depth);
      break;
    }
  }
  return value;
}

}  // namespace

uint16_t parse_u2(Lexer& in, std::string_view what) { return in.expect_integer(what, 0, UINT16_MAX); }

uint16_t parse_flags(Lexer& in, FlagSet set) {
  uint16_t flags = 0;
  while (true) {
    if (const auto flag = in.accept(flag_words(set))) {
      flags |= *flag;
    } else if (in.peek().kind == Token::Kind::Word && in.peek().source.starts_with("0x")) {
      flags |= parse_u2(in, "flags");
    } else {
      return flags;
    }
  }
}

std::string parse_class_name(Lexer& in) { return checked_class_name(in.expect_text("a class")); }

std::string parse_label(Lexer& in) {
  if (in.peek().kind != Token::Kind::Word) in.fail_expecting("a label");
  // Filling a table's gaps copies its default label.
  if (in.peek().source.size() > kLongestLabel) in.fail_expecting("a label of at most 1000 bytes");
  return in.take().text();
}

Constant parse_name_and_type(Lexer& in, Describes kind) {
  return finish_name_and_type(in, in.expect_text("a name"), kind);
}

Constant parse_member(Lexer& in, Tag tag) {
  if (tag != Tag::Fieldref && in.accept("interface")) tag = Tag::InterfaceMethodref;
  const std::string_view example = tag == Tag::Fieldref ? "a field such as java/lang/System.out Ljava/io/PrintStream;"
                                                        : "a method such as java/lang/Math.abs(I)I";
  Token owner = in.expect_text(example);
  Token name;
  if (owner.kind == Token::Kind::String) {
    name = in.expect_text("a name");
  } else {
    const size_t dot = owner.source.substr(0, owner.source.find('(')).rfind('.');
    if (dot == kNowhere) Lexer::fail_expecting(example, owner);
    Token from_dot = split(owner, dot);
    name = split(from_dot, 1);
  }
  std::string owner_name = checked_class_name(owner);
  Constant result = finish_name_and_type(in, name, tag == Tag::Fieldref ? Describes::Field : Describes::Method);
  result.tag = tag;
  result.owner = std::move(owner_name);
  return result;
}

Constant parse_method_handle(Lexer& in) {
  const auto kind = static_cast<ReferenceKind>(in.expect(handle_words(), "a kind of handle"));
  const Tag method_tag = kind == ReferenceKind::InvokeInterface ? Tag::InterfaceMethodref : Tag::Methodref;
  Constant result = parse_member(in, kind <= ReferenceKind::PutStatic ? Tag::Fieldref : method_tag);
  result.member_tag = result.tag;
  result.tag = Tag::MethodHandle;
  result.handle_kind = kind;
  return result;
}

Constant parse_dynamic(Lexer& in, Tag tag) {
  Constant result = parse_name_and_type(in, tag == Tag::Dynamic ? Describes::Field : Describes::Method);
  result.tag = tag;
  result.owner = parse_label(in);
  return result;
}

Constant parse_typed_number(Lexer& in, Tag tag) {
  const auto number = in.peek().kind == Token::Kind::Word ? parse_number(in.peek().source, tag) : std::nullopt;
  if (!number || number->tag != tag) {
    in.fail_expecting(fmt::format("a number of type {}", word_for(tag_words(), static_cast<uint8_t>(tag))));
  }
  in.take();
  return *number;
}

Constant parse_literal(Lexer& in, Tag wanted) {
  if (in.peek().kind == Token::Kind::String) return Constant::of_string(in.take().text());
  const auto number = parse_number(in.peek().source, wanted);
  if (!number) in.fail_expecting(R"(a constant such as 1, 1L, 1.5f, 1.5 or "text", in the range of its type)");
  in.take();
  return *number;
}

Constant parse_loadable(Lexer& in, Tag wanted) {
  if (in.accept("class")) return Constant::of_class(parse_class_name(in));
  if (in.accept("method_handle")) return parse_method_handle(in);
  if (in.accept("dynamic")) return parse_dynamic(in, Tag::Dynamic);
  if (!in.accept("method_type")) return parse_literal(in, wanted);
  return {.tag = Tag::MethodType, .name = checked_method_descriptor(in.expect_text("a descriptor"))};
}

std::vector<Value> parse_values(Lexer& in, const Layout& layout) {
  std::vector<Value> values(layout.parts.size());
  for (size_t i = 0; i < values.size(); ++i) {
    values[layout.part_in_text(i)] = parse_value(in, layout.parts[layout.part_in_text(i)], 0);
  }
  return values;
}

}  // namespace heddle::classfile
