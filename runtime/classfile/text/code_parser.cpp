#include "runtime/classfile/text/code_parser.hpp"

#include <utility>

#include "runtime/classfile/edit/operand_tags.hpp"
#include "runtime/classfile/text/numbers.hpp"
#include "runtime/classfile/text/operand_parser.hpp"

namespace heddle::classfile {
namespace {

bool at_label(const Lexer& in) {
  return in.peek().kind == Token::Kind::Word && in.peek().source.size() > 1 && in.peek().source.ends_with(':');
}

Token take_without_colon(Lexer& in) {
  Token token = in.take();
  token.source.remove_suffix(1);
  return token;
}

void parse_cases(Lexer& in, Op& op) {
  in.expect_list([&] {
    if (!at_label(in)) in.fail_expecting("a case such as '1:' or 'default:'");
    const Token key = take_without_colon(in);
    if (key.is("default")) {
      if (!op.target.empty()) throw AssemblyError(key.position, "the switch already has a default");
      op.target = parse_label(in);
      return;
    }
    const std::optional<Constant> number = parse_number(key.source);
    if (!number || number->tag != Tag::Integer) Lexer::fail_expecting("an int or 'default'", key);
    op.cases.push_back({static_cast<int32_t>(number->bits), parse_label(in)});
  });
  if (op.target.empty()) throw AssemblyError(op.position, "the switch has no default");
}

Constant parse_operand_constant(Lexer& in, Opcode opcode) {
  switch (const Tag tag = operand_tag(opcode)) {
    case Tag::Class: return Constant::of_class(parse_class_name(in));
    case Tag::InvokeDynamic: return parse_dynamic(in, tag);
    case Tag::Unusable: break;
    default: return parse_member(in, tag);
  }
  const Token first = in.peek();
  Constant constant = parse_loadable(in, opcode == Opcode::Ldc2W ? Tag::Long : Tag::Unusable);
  if (opcode == Opcode::Ldc2W && !constant.is_wide()) Lexer::fail_expecting("a long or a double", first);
  return constant;
}

Op parse_instruction(Lexer& in) {
  Op op{.position = in.peek().position};
  op.wide = in.accept("wide");
  const auto opcode = in.peek().kind == Token::Kind::Word ? opcode_for(in.peek().source) : std::nullopt;
  if (!opcode) in.fail_expecting("an instruction");
  const Operands operands = info(*opcode).operands;
  if (op.wide && operands != Operands::Local && operands != Operands::Increment) {
    in.fail_expecting("a load, a store, iinc or ret");
  }
  in.take();
  op.opcode = *opcode;
  if (names_constant(op.opcode)) op.constant = parse_operand_constant(in, op.opcode);
  switch (operands) {
    case Operands::Byte:
      op.number = op.opcode == Opcode::Newarray ? in.expect(array_type_words(), "a primitive type")
                                                : in.expect_integer("a number", INT8_MIN, INT8_MAX);
      break;
    case Operands::Local: op.local = parse_u2(in, "a local's number"); break;
    case Operands::Increment: op.local = parse_u2(in, "a local's number"); [[fallthrough]];
    case Operands::Short: op.number = in.expect_integer("a number", INT16_MIN, INT16_MAX); break;
    case Operands::MultiArray: op.number = in.expect_integer("a count of dimensions", 0, UINT8_MAX); break;
    case Operands::Branch:
    case Operands::WideBranch: op.target = parse_label(in); break;
    case Operands::Switch: parse_cases(in, op); break;
    default: break;
  }
  return op;
}

std::vector<FrameItem> parse_items(Lexer& in) {
  using Kind = StackMapItem::Kind;
  std::vector<FrameItem> items;
  in.expect_list([&] {
    const std::optional<uint16_t> code = in.accept(frame_item_words());
    FrameItem& item = items.emplace_back(FrameItem{code ? static_cast<Kind>(*code) : Kind::Object});
    if (item.kind == Kind::Object) item.name = parse_class_name(in);
    if (item.kind == Kind::Uninitialized) item.name = parse_label(in);
  });
  return items;
}

}  // namespace

void parse_instruction_line(Lexer& in, Body& body) {
  while (at_label(in)) {
    const Token label = take_without_colon(in);
    body.statements.emplace_back(Label{label.text(), label.position});
  }
  if (!in.at_line_end()) body.statements.emplace_back(parse_instruction(in));
}

Catch parse_catch(Lexer& in, Position position) {
  const auto label_after = [&](std::string_view keyword) {
    in.expect(keyword);
    return parse_label(in);
  };
  return {in.accept("any") ? std::nullopt : std::optional(parse_class_name(in)), label_after("from"), label_after("to"),
          label_after("using"), position};
}

FrameDef parse_frame(Lexer& in, Position position) {
  FrameDef frame{.position = position};
  frame.replaces_locals = in.accept("full");
  if (frame.replaces_locals || in.accept("append")) {
    frame.added_locals = parse_items(in);
  } else if (in.accept("chop")) {
    frame.chopped_locals = in.expect_integer("a count", 1, 3);
  } else if (!in.accept("same")) {
    in.fail_expecting("same, append, chop or full");
  }
  if (in.accept("stack")) frame.stack = parse_items(in);
  return frame;
}

void parse_limits(Lexer& in, Body& body) {
  do {
    if (!in.peek().is("stack") && !in.peek().is("locals")) in.fail_expecting("stack or locals");
    std::optional<uint16_t>& limit = in.take().is("stack") ? body.max_stack : body.max_locals;
    limit = parse_u2(in, "a count of slots");
  } while (!in.at_line_end());
}

}  // namespace heddle::classfile
