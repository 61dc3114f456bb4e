#include "runtime/classfile/edit/class_writer.hpp"

#include <algorithm>

#include "runtime/classfile/edit/attribute_writer.hpp"
#include "runtime/classfile/edit/frame_encoding.hpp"

namespace heddle::classfile {
namespace {

template <typename Kind>
size_t count_of(const Body& body) {
  return std::count_if(body.statements.begin(), body.statements.end(),
                       [](const Statement& statement) { return std::holds_alternative<Kind>(statement); });
}

size_t locals_needed(const Body& body, const CodeLayout& code) {
  size_t count = code.locals_used();
  // A variable that is declared must have a slot, even if no instruction uses it.
  for (const Directive& directive : body.attributes.directives) {
    if (!directive.name.starts_with(".var") || directive.values.size() != 5) continue;
    const std::string& type = directive.values[3].constant.name;
    count = std::max<size_t>(count, directive.values[4].number + (type == "J" || type == "D" ? 2 : 1));
  }
  return std::min<size_t>(count, UINT16_MAX);
}

void write_lines(const MemberDef& method, const CodeLayout& code, ByteWriter& out) {
  const std::vector<Statement>& statements = method.body->statements;
  ByteWriter rows;
  for (size_t i = 0; i < statements.size(); ++i) {
    const Line* line = std::get_if<Line>(&statements[i]);
    // One is left at the end when its instructions are deleted.
    if (line == nullptr || code.offset_of(i) == code.bytecode().size()) continue;
    rows.u2(code.offset_of(i));
    rows.u2(line->number);
  }
  write_count(out, rows.bytes.size() / 4, "lines", method.position);
  out.append(rows.bytes);
}

}  // namespace

ClassWriter::ClassWriter(const ClassDef& definition)
    : class_(definition),
      pool_(definition),
      layouts_(definition.methods.size()),
      inferred_(definition.methods.size()) {}

Position ClassWriter::position_at(size_t method, uint32_t bci) const {
  return layouts_[method] ? layouts_[method]->position_at(bci) : class_.methods[method].position;
}

std::string ClassWriter::write() {
  const Position position = class_.position;
  pool_.forget_mentions();
  ByteWriter out;
  out.u2(class_.access);
  out.u2(pool_.mention(Tag::Class, class_.name, position));
  out.u2(class_.super_name.empty() ? 0 : pool_.mention(Tag::Class, class_.super_name, position));
  write_count(out, class_.interfaces.size(), "interfaces", position);
  for (const std::string& name : class_.interfaces) out.u2(pool_.mention(Tag::Class, name, position));
  write_count(out, class_.fields.size(), "fields", position);
  for (size_t i = 0; i < class_.fields.size(); ++i) write_member(i, false, out);
  write_count(out, class_.methods.size(), "methods", position);
  for (size_t i = 0; i < class_.methods.size(); ++i) write_member(i, true, out);

  AttributeWriter attributes(class_.attributes, pool_, position);
  attributes.add_directives(Place::Class);
  if (class_.components) attributes.add("Record", [&](ByteWriter& content) { write_components(content); });
  if (!class_.bootstraps.empty())
    attributes.add("BootstrapMethods", [&](ByteWriter& content) { write_bootstraps(content); });
  attributes.write(out);

  ByteWriter file;
  file.u4(0xcafebabe);
  file.u2(class_.minor_version);
  file.u2(class_.major_version);
  pool_.write(file);
  file.append(out.bytes);
  return std::move(file.bytes);
}

void ClassWriter::write_member(size_t index, bool is_method, ByteWriter& out) {
  const MemberDef& member = (is_method ? class_.methods : class_.fields)[index];
  out.u2(member.access);
  out.u2(pool_.mention(Tag::Utf8, member.name, member.position));
  out.u2(pool_.mention(Tag::Utf8, member.descriptor, member.position));
  AttributeWriter attributes(member.attributes, pool_, member.position);
  if (is_method && member.body) attributes.add("Code", [&](ByteWriter& content) { write_code(index, content); });
  attributes.add_directives(is_method ? Place::Method : Place::Field);
  attributes.write(out);
}

void ClassWriter::write_code(size_t index, ByteWriter& out) {
  const MemberDef& method = class_.methods[index];
  const Body& body = *method.body;
  const CodeLayout& code = layouts_[index].emplace(method, pool_);
  // No instruction adds more than two slots to the stack.
  const Inferred unknown{static_cast<uint16_t>(std::min<size_t>(2 * count_of<Op>(body), UINT16_MAX)), {}, {}};
  const Inferred& inferred = inferred_[index] ? *inferred_[index] : unknown;
  out.u2(body.max_stack.value_or(inferred.max_stack));
  out.u2(body.max_locals ? *body.max_locals : locals_needed(body, code));

  std::string bytecode = code.bytecode();
  for (const auto [start, end] : inferred.unreachable) {
    std::fill(&bytecode[start], &bytecode[end - 1], static_cast<char>(Opcode::Nop));
    bytecode[end - 1] = static_cast<char>(Opcode::Athrow);
  }
  out.u4(bytecode.size());
  out.append(bytecode);
  write_handlers(body, code, inferred, out);

  AttributeWriter attributes(body.attributes, pool_, method.position, &code);
  if (count_of<Line>(body) != 0) {
    attributes.add("LineNumberTable", [&](ByteWriter& content) { write_lines(method, code, content); });
  }
  attributes.add_directives(Place::Code);
  if (!inferred.frames.empty() || count_of<FrameDef>(body) != 0) {
    attributes.add("StackMapTable", [&](ByteWriter& content) {
      content.append(encode_stack_map_table(inferred.frames.empty() ? given_frames(body, code) : inferred.frames));
    });
  }
  attributes.write(out);
}

void ClassWriter::write_handlers(const Body& body, const CodeLayout& code, const Inferred& inferred, ByteWriter& out) {
  ByteWriter rows;
  for (const Catch& one : body.catches) {
    uint32_t start = code.offset_of(one.start, one.position);
    const uint32_t end = code.offset_of(one.end, one.position);
    const uint32_t handler = code.offset_of(one.handler, one.position);
    if (start >= end) throw AssemblyError(one.position, "the range has no instructions");
    if (handler == code.bytecode().size()) throw AssemblyError(one.position, "the handler has no instructions");
    const uint16_t type = one.type ? pool_.mention(Tag::Class, *one.type, one.position) : 0;
    const auto cover_until = [&](uint32_t until) {
      if (start >= until) return;
      for (const uint32_t field : {start, until, handler, uint32_t{type}}) rows.u2(field);
    };
    for (const Inferred::Range gap : inferred.unreachable) {
      cover_until(std::min(gap.start, end));
      start = std::max(start, gap.end);
    }
    cover_until(end);
    if (rows.bytes.size() / 8 > UINT16_MAX) throw AssemblyError(one.position, "there may be at most 65535 handlers");
  }
  out.u2(rows.bytes.size() / 8);
  out.append(rows.bytes);
}

std::vector<StackMapFrame> ClassWriter::given_frames(const Body& body, const CodeLayout& code) {
  std::vector<StackMapFrame> frames;
  for (size_t i = 0; i < body.statements.size(); ++i) {
    const FrameDef* given = std::get_if<FrameDef>(&body.statements[i]);
    if (given == nullptr) continue;
    const auto resolve = [&](const std::vector<FrameItem>& items) {
      std::vector<StackMapItem> result;
      for (const auto& [kind, name] : items) {
        result.push_back({kind, 0});
        if (kind == StackMapItem::Kind::Object)
          result.back().operand = pool_.mention(Tag::Class, name, given->position);
        if (kind == StackMapItem::Kind::Uninitialized) result.back().operand = code.offset_of(name, given->position);
      }
      return result;
    };
    const uint32_t bci = code.offset_of(i);
    if (!frames.empty() && frames.back().bci == bci)
      throw AssemblyError(given->position, "an instruction has two frames");
    frames.push_back(
        {bci, given->replaces_locals, given->chopped_locals, resolve(given->added_locals), resolve(given->stack)});
    if (!is_encodable(frames.back())) throw AssemblyError(given->position, "only a full frame can say that much");
  }
  return frames;
}

void ClassWriter::write_components(ByteWriter& out) {
  write_count(out, class_.components->size(), "components", class_.position);
  for (const MemberDef& component : *class_.components) {
    out.u2(pool_.mention(Tag::Utf8, component.name, component.position));
    out.u2(pool_.mention(Tag::Utf8, component.descriptor, component.position));
    AttributeWriter attributes(component.attributes, pool_, component.position);
    attributes.add_directives(Place::RecordComponent);
    attributes.write(out);
  }
}

void ClassWriter::write_bootstraps(ByteWriter& out) {
  write_count(out, class_.bootstraps.size(), "bootstrap methods", class_.position);
  for (const Bootstrap& bootstrap : class_.bootstraps) {
    out.u2(pool_.mention(bootstrap.method, bootstrap.position));
    write_count(out, bootstrap.arguments.size(), "arguments", bootstrap.position);
    for (const Constant& argument : bootstrap.arguments) out.u2(pool_.mention(argument, bootstrap.position));
  }
}

}  // namespace heddle::classfile
