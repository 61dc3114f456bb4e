#include "runtime/classfile/edit/attribute_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

namespace heddle::classfile {
namespace {

void write_short_count(ByteWriter& out, size_t count, std::string_view what, Position position) {
  if (count > UINT8_MAX) throw AssemblyError(position, fmt::format("there may be at most 255 {}", what));
  out.u1(count);
}

}  // namespace

void write_count(ByteWriter& out, size_t count, std::string_view what, Position position) {
  if (count > UINT16_MAX) throw AssemblyError(position, fmt::format("there may be at most 65535 {}", what));
  out.u2(count);
}

void AttributeWriter::add_directives(Place place) {
  const auto first = std::ssize(pending_);
  for (const Directive& directive : set_.directives) {
    const Layout* layout = find_directive(directive.name);
    if (layout == nullptr || !layout->applies_to(place)) {
      throw AssemblyError(directive.position, fmt::format("{} does not belong here", directive.name));
    }
    const auto is_same = [&](const Pending& other) { return other.name == layout->attribute; };
    if (std::any_of(pending_.begin() + first, pending_.end(), is_same)) continue;
    add(layout->attribute, [this, layouts = find_layouts(layout->attribute, place)](ByteWriter& out) {
      for (const Layout& one : layouts) write_rows(one, out);
    });
  }
}

void AttributeWriter::write(ByteWriter& out) {
  for (const RawAttribute& raw : set_.raw) add(raw.name, [&raw](ByteWriter& content) { content.append(raw.bytes); });
  write_count(out, pending_.size(), "attributes", owner_);

  // The nth attribute of a name takes the place of that name's nth mention in the order.
  std::multimap<std::string_view, size_t> places;
  for (size_t i = 0; i < set_.order.size(); ++i) places.emplace(set_.order[i], i);
  std::multimap<size_t, const Pending*> ordered;
  for (const Pending& attribute : pending_) {
    const auto place = places.lower_bound(attribute.name);
    const bool is_named = place != places.end() && place->first == attribute.name;
    ordered.emplace(is_named ? place->second : SIZE_MAX, &attribute);
    if (is_named) places.erase(place);
  }
  for (const auto& [place, attribute] : ordered) {
    out.u2(pool_.mention(Tag::Utf8, attribute->name, owner_));
    ByteWriter content;
    attribute->content(content);
    out.u4(content.bytes.size());
    out.append(content.bytes);
  }
}

void AttributeWriter::write_rows(const Layout& layout, ByteWriter& out) {
  std::vector<const Directive*> rows;
  for (const Directive& directive : set_.directives) {
    if (directive.name == layout.directive) rows.push_back(&directive);
  }
  const Position last = rows.empty() ? owner_ : rows.back()->position;
  if (layout.rows == Layout::Rows::CountedInU1) {
    write_short_count(out, rows.size(), layout.directive, last);
  } else if (layout.rows == Layout::Rows::CountedInU2) {
    write_count(out, rows.size(), layout.directive, last);
  } else if (rows.size() != 1) {
    throw AssemblyError(last, fmt::format("{} {}", layout.directive, rows.empty() ? "is missing" : "is there twice"));
  }
  for (const Directive* row : rows) write_row(layout.parts, row->values, row->position, out);
}

void AttributeWriter::write_row(std::span<const Part> parts, const std::vector<Value>& values, Position position,
                                ByteWriter& out) {
  using Kind = Part::Kind;
  if (values.size() != parts.size()) throw AssemblyError(position, "a directive has the wrong number of operands");
  const auto offset_of = [&](const Value& label) {
    if (code_ == nullptr) throw AssemblyError(position, "only a directive about code can name a label");
    return code_->offset_of(label.text, position);
  };
  uint32_t start = 0;
  for (size_t i = 0; i < parts.size(); ++i) {
    const Part& part = parts[i];
    const Value& value = values[i];
    switch (part.kind) {
      case Kind::U1:
      case Kind::Zero: out.u1(value.number); break;
      case Kind::U2:
      case Kind::Flags: out.u2(value.number); break;
      case Kind::Constant:
      case Kind::Quoted:
      case Kind::Boolean:
        out.u2(part.optional && value.constant.tag == Tag::Unusable ? 0 : pool_.mention(value.constant, position));
        break;
      case Kind::Label: out.u2(start = offset_of(value)); break;
      case Kind::End:
        if (offset_of(value) < start) throw AssemblyError(position, "the range ends before it starts");
        out.u2(offset_of(value) - start);
        break;
      case Kind::Rest: out.append(value.text); break;
      case Kind::List:
      case Kind::ShortList:
        (part.kind == Kind::List ? write_count : write_short_count)(out, value.items.size(), "items", position);
        for (const Value& item : value.items) write_row(part.parts, item.items, position, out);
        break;
      case Kind::Choice: {
        const Alternative* chosen = part.alternative(value.number);
        if (chosen == nullptr) throw AssemblyError(position, "a directive has an operand of an unknown kind");
        out.u1(value.number);
        write_row(chosen->parts, value.items, position, out);
        break;
      }
    }
  }
}

}  // namespace heddle::classfile
