#include "runtime/classfile/text/printer.hpp"

#include <fmt/core.h>

#include "runtime/classfile/edit/load.hpp"
#include "runtime/classfile/edit/pool_builder.hpp"
#include "runtime/classfile/names.hpp"
#include "runtime/classfile/text/line_writer.hpp"

namespace heddle::classfile {
namespace {

constexpr size_t kMemberIndent = 2;
constexpr size_t kCodeIndent = 4;

class ClassPrinter {
 public:
  ClassPrinter(const ClassDef& definition, const Commentary& commentary)
      : class_(definition), commentary_(commentary) {}

  std::string print() {
    print_header();
    print_attributes(class_.attributes, Place::Class, 0);
    if (class_.components) {
      line_.start(0, ".record").end();
      for (const MemberDef& component : *class_.components) {
        line_.start(0, ".component").name_and_type(component.name, component.descriptor).end();
        print_attributes(component.attributes, Place::RecordComponent, kMemberIndent);
      }
    }
    if (!class_.fields.empty()) line_.end();
    for (const MemberDef& field : class_.fields) print_field(field);
    for (size_t i = 0; i < class_.methods.size(); ++i) print_method(i);
    if (!class_.bootstraps.empty()) line_.end();
    for (const Bootstrap& bootstrap : class_.bootstraps) {
      line_.start(0, ".bootstrap").word(bootstrap.label).method_handle(bootstrap.method);
      if (!bootstrap.arguments.empty())
        line_.list(bootstrap.arguments, false, [&](const Constant& one) { line_.constant(one); });
      line_.end();
    }
    if (!class_.pool.empty()) print_pool();
    return std::move(out_);
  }

 private:
  void print_header() {
    line_.start(0, ".format").number(kTextFormat).end();
    line_.start(0, ".class").flags(class_.access, FlagSet::Class).name(class_.name).end();
    line_.start(0, ".version").number(class_.major_version);
    if (class_.minor_version != 0) line_.number(class_.minor_version);
    line_.end();
    if (!class_.super_name.empty()) {
      line_.start(0, ".super").name(class_.super_name, "none").end();
    } else if (class_.name != kObjectName && (class_.access & kAccModule) == 0) {
      line_.start(0, ".super none").end();
    }
    for (const std::string& name : class_.interfaces) line_.start(0, ".implements").name(name).end();
  }

  void print_attributes(const AttributeSet& attributes, Place place, size_t indent, size_t skipped = 0) {
    for (const Directive& directive : std::span(attributes.directives).subspan(skipped)) {
      const Layout* layout = find_directive(directive.name);
      if (layout == nullptr) throw AssemblyError(directive.position, "there is no directive " + directive.name);
      line_.start(indent, directive.name).values(*layout, directive.values).end();
    }
    for (const RawAttribute& raw : attributes.raw) {
      constexpr size_t kBytesInLine = 32;
      std::vector<std::string> lines;
      for (size_t i = 0; i < raw.bytes.size(); ++i) {
        if (i % kBytesInLine == 0) lines.emplace_back();
        lines.back() += fmt::format("{:02x}", static_cast<uint8_t>(raw.bytes[i]));
      }
      line_.start(indent, place == Place::Code ? ".code_attribute" : ".attribute").name(raw.name);
      line_.list(lines, lines.size() <= 1, [&](const std::string& digits) { line_.word(digits); }).end();
    }
    if (attributes.order.empty()) return;
    line_.start(indent, place == Place::Code ? ".code_order" : ".order");
    for (const std::string& name : attributes.order) line_.name(name);
    line_.end();
  }

  void print_field(const MemberDef& field) {
    line_.start(0, ".field").flags(field.access, FlagSet::Field).name_and_type(field.name, field.descriptor);
    const std::vector<Directive>& directives = field.attributes.directives;
    // After `=` a number takes the field's type, which a field that is not static need not match.
    const bool shows_value =
        (field.access & kAccStatic) != 0 && !directives.empty() && directives.front().name == ".value";
    if (shows_value) line_.word("=").constant(directives.front().values.at(0).constant);
    line_.end();
    print_attributes(field.attributes, Place::Field, kMemberIndent, shows_value ? 1 : 0);
  }

  void print_method(size_t index) {
    const MemberDef& method = class_.methods[index];
    line_.end();
    line_.start(0, ".method").flags(method.access, FlagSet::Method).name_and_type(method.name, method.descriptor).end();
    print_attributes(method.attributes, Place::Method, kMemberIndent);
    if (method.body) print_body(*method.body, index);
    line_.start(0, ".end").end();
  }

  void print_body(const Body& body, size_t method) {
    if (body.max_stack || body.max_locals) {
      line_.start(kMemberIndent, ".limit");
      if (body.max_stack) line_.word("stack").number(*body.max_stack);
      if (body.max_locals) line_.word("locals").number(*body.max_locals);
      line_.end();
    }
    if (body.without_frames) line_.start(kMemberIndent, ".no_frames").end();
    for (const Statement& statement : body.statements) {
      if (const Op* op = std::get_if<Op>(&statement)) {
        line_.start(kCodeIndent).instruction(*op, false).end(commentary_ ? commentary_(method, *op) : "");
      } else if (const Label* label = std::get_if<Label>(&statement)) {
        line_.start(0, label->name + ':').end();
      } else if (const Line* line = std::get_if<Line>(&statement)) {
        line_.start(kMemberIndent, ".line").number(line->number).end();
      } else {
        print_frame(std::get<FrameDef>(statement));
      }
    }
    for (const Catch& one : body.catches) {
      line_.start(kMemberIndent, ".catch");
      one.type ? line_.name(*one.type, "any") : line_.word("any");
      line_.word("from").word(one.start).word("to").word(one.end).word("using").word(one.handler).end();
    }
    print_attributes(body.attributes, Place::Code, kMemberIndent);
  }

  void print_frame(const FrameDef& frame) {
    const auto print_item = [&](const FrameItem& item) {
      if (item.kind == StackMapItem::Kind::Object) {
        line_.name(item.name, {}, frame_item_words());
        return;
      }
      line_.word(word_for(frame_item_words(), static_cast<uint8_t>(item.kind)));
      if (item.kind == StackMapItem::Kind::Uninitialized) line_.word(item.name);
    };
    line_.start(kMemberIndent, ".frame");
    if (frame.replaces_locals || !frame.added_locals.empty()) {
      line_.word(frame.replaces_locals ? "full" : "append").list(frame.added_locals, true, print_item);
    } else {
      frame.chopped_locals != 0 ? line_.word("chop").number(frame.chopped_locals) : line_.word("same");
    }
    if (!frame.stack.empty()) line_.word("stack").list(frame.stack, true, print_item);
    line_.end();
  }

  void print_pool() {
    const auto index_text = [](size_t index) { return '#' + std::to_string(index); };
    line_.end();
    line_.start(0, ".pool").end();
    size_t index = 1;
    for (const PoolEntry& entry : class_.pool) {
      const Tag tag = entry.constant.tag;
      line_.start(kMemberIndent, index_text(index)).word(word_for(tag_words(), static_cast<uint8_t>(tag)));
      index += pool_slots(tag);
      if (field_count(tag) == 0) {
        line_.constant(entry.constant);
      } else if (tag == Tag::MethodHandle) {
        line_.word(word_for(handle_words(), entry.first));
      } else {
        starts_with_index(tag) ? line_.word(index_text(entry.first)) : line_.number(entry.first);
      }
      if (field_count(tag) == 2) line_.word(index_text(entry.second));
      if (!entry.uses.empty()) line_.word("uses").list(entry.uses, true, [&](uint32_t use) { line_.number(use); });
      std::string resolved;
      // Only loading resolves an entry.
      const bool is_resolved = !entry.constant.name.empty();
      if (field_count(tag) != 0 && is_resolved) LineWriter(resolved).constant(entry.constant);
      line_.end(resolved);
    }
    line_.start(0, ".end").end();
  }

  const ClassDef& class_;
  const Commentary& commentary_;
  std::string out_;
  LineWriter line_{out_};
};

}  // namespace

std::string print_class(const ClassDef& definition, const Commentary& commentary) {
  return ClassPrinter(definition, commentary).print();
}

std::string print_instruction(const Op& op) {
  std::string text;
  LineWriter(text).instruction(op, true);
  return text;
}

std::string print_instruction(const ClassFile& file, const Code& code, uint32_t bci) {
  return print_instruction(load_instruction(file, code, bci));
}

}  // namespace heddle::classfile
