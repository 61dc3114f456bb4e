#include "runtime/classfile/text/parser.hpp"

#include <fmt/core.h>

#include <charconv>

#include "runtime/classfile/descriptor.hpp"
#include "runtime/classfile/edit/pool_builder.hpp"
#include "runtime/classfile/names.hpp"
#include "runtime/classfile/text/code_parser.hpp"
#include "runtime/classfile/text/numbers.hpp"
#include "runtime/classfile/text/operand_parser.hpp"

namespace heddle::classfile {
namespace {

bool at_directive(const Lexer& in) { return in.peek().kind == Token::Kind::Word && in.peek().source.starts_with('.'); }

Tag tag_of_field(std::string_view descriptor) {
  switch (basic_type(descriptor)) {
    case BasicType::Long: return Tag::Long;
    case BasicType::Float: return Tag::Float;
    case BasicType::Double: return Tag::Double;
    default: return Tag::Unusable;
  }
}

class ClassParser {
 public:
  explicit ClassParser(Lexer& in) : in_(in) {}

  ClassDef parse() {
    in_.start_class();
    class_.position = in_.peek().position;
    in_.expect(".class");
    class_.access = parse_flags(in_, FlagSet::Class);
    class_.name = parse_class_name(in_);
    if (class_.name == kObjectName || (class_.access & kAccModule) != 0) class_.super_name.clear();
    while (next_line() && !in_.peek().is(".class") && !in_.peek().is(".format")) {
      if (!at_directive(in_)) in_.fail_expecting("a directive such as .field or .method");
      parse_class_directive(in_.take());
    }
    return std::move(class_);
  }

 private:
  bool next_line() {
    in_.expect_line_end();
    return in_.start_line();
  }

  void parse_class_directive(const Token& directive) {
    // What follows a field or a component is its own for as long as it can be.
    if (open_member_ != nullptr && parse_attribute(directive, open_place_, open_member_->attributes)) return;
    open_member_ = nullptr;
    if (directive.is(".field")) return parse_field(directive.position);
    if (directive.is(".method")) return parse_method(directive.position);
    if (directive.is(".bootstrap")) return parse_bootstrap(directive.position);
    if (directive.is(".pool")) return parse_pool();
    if (directive.is(".version")) {
      class_.major_version = in_.expect_integer("a class file's version", kOldestMajorVersion, UINT16_MAX);
      class_.minor_version = in_.at_line_end() ? 0 : parse_u2(in_, "a minor version");
    } else if (directive.is(".super")) {
      class_.super_name = in_.accept("none") ? "" : parse_class_name(in_);
    } else if (directive.is(".implements")) {
      do {
        class_.interfaces.push_back(parse_class_name(in_));
      } while (!in_.at_line_end());
    } else if (directive.is(".record") || directive.is(".component")) {
      if (!class_.components) class_.components.emplace();
      if (directive.is(".record")) return;
      open_member_ = &class_.components->emplace_back(parse_declaration(0, Describes::Either, directive.position));
      open_place_ = Place::RecordComponent;
    } else if (!parse_attribute(directive, Place::Class, class_.attributes)) {
      Lexer::fail_expecting("a directive that belongs in a class", directive);
    }
  }

  MemberDef parse_declaration(uint16_t access, Describes kind, Position position) {
    Constant declared = parse_name_and_type(in_, kind);
    return {access, std::move(declared.name), std::move(declared.descriptor), {}, {}, position};
  }

  void parse_field(Position position) {
    open_member_ =
        &class_.fields.emplace_back(parse_declaration(parse_flags(in_, FlagSet::Field), Describes::Field, position));
    open_place_ = Place::Field;
    if (!in_.accept("=")) return;
    const Value value{.constant = parse_literal(in_, tag_of_field(open_member_->descriptor))};
    open_member_->attributes.directives.push_back({".value", {value}, position});
  }

  void parse_method(Position position) {
    MemberDef method = parse_declaration(parse_flags(in_, FlagSet::Method), Describes::Method, position);
    while (!next_line() || !in_.accept(".end")) {
      if (in_.at_line_end() || in_.peek().is(".method") || in_.peek().is(".class")) {
        throw AssemblyError(position, "this method has no .end");
      }
      const std::optional<Token> directive = at_directive(in_) ? std::optional(in_.take()) : std::nullopt;
      if (directive && parse_attribute(*directive, Place::Method, method.attributes)) continue;
      if (!method.body) method.body = Body{};
      directive ? parse_code_directive(*directive, *method.body) : parse_instruction_line(in_, *method.body);
    }
    in_.accept("method");
    class_.methods.push_back(std::move(method));
  }

  void parse_code_directive(const Token& directive, Body& body) {
    if (directive.is(".line")) {
      body.statements.emplace_back(Line{parse_u2(in_, "a line's number")});
    } else if (directive.is(".frame")) {
      body.statements.emplace_back(parse_frame(in_, directive.position));
    } else if (directive.is(".catch")) {
      body.catches.push_back(parse_catch(in_, directive.position));
    } else if (directive.is(".limit")) {
      parse_limits(in_, body);
    } else if (directive.is(".no_frames")) {
      body.without_frames = true;
    } else if (!parse_attribute(directive, Place::Code, body.attributes)) {
      Lexer::fail_expecting("a directive that belongs in a method", directive);
    }
  }

  /// Returns false, having taken nothing, if the directive is no attribute of that place.
  bool parse_attribute(const Token& directive, Place place, AttributeSet& attributes) {
    if (directive.is(place == Place::Code ? ".code_attribute" : ".attribute")) {
      attributes.raw.push_back({in_.expect_text("the attribute's name").text(), parse_bytes()});
    } else if (directive.is(place == Place::Code ? ".code_order" : ".order")) {
      while (!in_.at_line_end()) attributes.order.push_back(in_.expect_text("an attribute's name").text());
    } else if (const Layout* layout = find_directive(directive.source);
               layout != nullptr && layout->applies_to(place)) {
      attributes.directives.push_back({std::string(directive.source), parse_values(in_, *layout), directive.position});
    } else {
      return false;
    }
    return true;
  }

  std::string parse_bytes() {
    std::string bytes;
    in_.expect_list([&] {
      const Token word = in_.expect_text("hexadecimal bytes");
      for (size_t i = 0; i < word.source.size(); i += 2) {
        const char* digits = &word.source[i];
        uint8_t byte = 0;
        if (i + 2 > word.source.size() || std::from_chars(digits, digits + 2, byte, 16).ptr != digits + 2) {
          Lexer::fail_expecting("pairs of hexadecimal digits", word);
        }
        bytes += static_cast<char>(byte);
      }
    });
    return bytes;
  }

  void parse_bootstrap(Position position) {
    Bootstrap bootstrap{parse_label(in_), parse_method_handle(in_), {}, position};
    if (!in_.at_line_end()) in_.expect_list([&] { bootstrap.arguments.push_back(parse_loadable(in_)); });
    class_.bootstraps.push_back(std::move(bootstrap));
  }

  uint16_t parse_index() {
    const std::string_view word = in_.peek().source;
    const int64_t index = word.starts_with('#') ? parse_integer(word.substr(1)).value_or(-1) : -1;
    if (index < 0 || index > UINT16_MAX) in_.fail_expecting("an index such as #1");
    in_.take();
    return index;
  }

  void parse_pool() {
    while (!next_line() || !in_.accept(".end")) {
      const Token index = in_.peek();
      if (parse_index() != pool_size_) Lexer::fail_expecting(fmt::format("#{}", pool_size_), index);
      const auto tag = static_cast<Tag>(in_.expect(tag_words(), "a kind of constant"));
      pool_size_ += pool_slots(tag);
      PoolEntry& entry = class_.pool.emplace_back(PoolEntry{{.tag = tag}});
      if (tag == Tag::Utf8) {
        entry.constant.name = in_.expect_text("a string").text();
      } else if (field_count(tag) == 0) {
        entry.constant = parse_typed_number(in_, tag);
      } else if (tag == Tag::MethodHandle) {
        entry.first = in_.expect(handle_words(), "a kind of handle");
      } else {
        entry.first = starts_with_index(tag) ? parse_index() : parse_u2(in_, "a bootstrap method's place");
      }
      if (field_count(tag) == 2) entry.second = parse_index();
      if (in_.accept("uses"))
        in_.expect_list([&] { entry.uses.push_back(in_.expect_integer("a number", 1, UINT32_MAX)); });
    }
  }

  Lexer& in_;
  ClassDef class_{.access = 0, .name = {}};
  MemberDef* open_member_ = nullptr;
  Place open_place_ = Place::Field;
  int pool_size_ = 1;
};

}  // namespace

void parse_classes(std::string_view text, const std::function<void(ClassDef)>& accept) {
  if (text.size() > kMaxTextBytes) throw AssemblyError({1, 1}, "assembler text may have at most 512 MB");
  Lexer in(text);
  in.start_line();
  do {
    if (in.accept(".format")) {
      const Position position = in.peek().position;
      if (in.expect_integer("a format", 1, INT32_MAX) > kTextFormat) {
        throw AssemblyError(position,
                            fmt::format("this text needs a later Heddle; this one reads format {}", kTextFormat));
      }
      in.expect_line_end();
      in.start_line();
    }
    accept(ClassParser(in).parse());
  } while (in.start_line());
}

ClassDef parse_class(std::string_view text) {
  std::optional<ClassDef> result;
  parse_classes(text, [&](ClassDef definition) {
    if (result) throw AssemblyError(definition.position, "only one class was expected");
    result = std::move(definition);
  });
  return std::move(*result);
}

}  // namespace heddle::classfile
