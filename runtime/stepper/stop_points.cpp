#include "runtime/stepper/stop_points.hpp"

#include <algorithm>

#include "runtime/classes/loader.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/classfile/opcodes.hpp"
#include "runtime/execution/exceptions.hpp"
#include "runtime/stepper/expressions.hpp"

namespace heddle::runtime {
namespace {

using classfile::Opcode;
using Kind = StopPoint::Kind;

/// "Bank.java:7" or "Bank.pay@12", in its parts.
struct Place {
  explicit Place(const std::string& text) : mark(text.find_first_of(":@")), pattern(text.substr(0, mark)) {
    if (mark == std::string::npos) return;
    is_line = text[mark] == ':';
    number = parse_number(std::string_view(text).substr(mark + 1));
  }

  size_t mark;
  std::string pattern;
  bool is_line = false;
  uint32_t number = 0;
};

bool is_in_source(const Class& type, const std::string& pattern) {
  const std::string_view file = source_file(*type.file).value_or("");
  return file == pattern || file.substr(0, file.rfind('.')) == pattern || matches(type, pattern);
}

bool is_kind_of(const Class& type, const std::string& pattern) {
  return pattern.empty() || matches(type, pattern) || (type.super != nullptr && is_kind_of(*type.super, pattern));
}

/// The field that the frame is about to write, if the pattern matches it. Loads nothing.
std::string describe_write(Frame& frame, const std::string& pattern) {
  const Class& holder = *frame.method().holder;
  const classfile::Instruction instruction = classfile::decode(frame.method().code().bytecode, frame.bci());
  const classfile::MemberRef named = holder.pool().member_ref(instruction.index);
  const std::string_view class_name = holder.pool().class_name(named.class_index);
  const Field* field = expand<Field>(holder.resolved[instruction.index].load());
  if (Class* type = holder.loader->find(class_name); field == nullptr && type != nullptr) {
    field = find_field(*type, named.name, named.descriptor);
  }
  // A class that this loader has not asked for yet is taken to declare the field itself.
  Class presumed;
  presumed.name = class_name;
  if (!(field != nullptr ? matches(*field, pattern) : matches(Member{&presumed, named.name, {}}, pattern))) return {};
  return fmt::format("{} is about to be written", printable(named.name));
}

}  // namespace

std::string describe(const StopPoint& point) {
  const std::string_view verb = point.kind == Kind::Break ? "break" : point.kind == Kind::Watch ? "watch" : "catch";
  return fmt::format("#{} {}{}{}", point.number, verb, point.place.empty() ? "" : " ", printable(point.place));
}

void StopPoints::add(StopPoint point) {
  if (point.kind != Kind::Catch && Place(point.place).pattern.empty()) throw std::invalid_argument("it needs a name");
  points_.push_back(std::move(point));
  sites_.clear();
}

void StopPoints::remove(uint32_t number) {
  if (std::erase_if(points_, [&](const StopPoint& point) { return point.number == number; }) == 0) {
    throw std::invalid_argument(fmt::format("there is no #{}", number));
  }
  sites_.clear();
}

bool StopPoints::applies_to(const StopPoint& point, const Class& type) {
  if (point.kind == Kind::Catch) return is_kind_of(type, point.place);
  if (point.kind == Kind::Watch) {
    return std::ranges::any_of(type.fields, [&](const Field& field) { return matches(field, point.place); });
  }
  Sites sites;
  for (const Method& method : type.methods) {
    if (method.is_interpreted()) find_sites(point, 0, method, sites);
  }
  return !sites.empty();
}

void StopPoints::find_sites(const StopPoint& point, size_t index, const Method& method, Sites& sites) {
  if (point.kind == Kind::Catch) return;
  const Place place(point.place);
  if (point.kind == Kind::Break && place.is_line) {
    if (!is_in_source(*method.holder, place.pattern)) return;
    for (const classfile::LineNumber& line : line_numbers(method.code())) {
      if (line.line == place.number) sites.emplace(line.start_bci, index);
    }
    return;
  }
  if (point.kind == Kind::Break && !matches(method, place.pattern)) return;
  const classfile::Bytes bytecode = method.code().bytecode;
  for (uint32_t bci = 0; bci < bytecode.size(); bci += classfile::instruction_length(bytecode, bci)) {
    const Opcode opcode{bytecode[bci]};
    const bool writes = opcode == Opcode::Putfield || opcode == Opcode::Putstatic;
    if (point.kind == Kind::Break ? bci == place.number : writes) sites.emplace(bci, index);
  }
}

std::string StopPoints::hit(Frame& frame, CodeNotes& notes) {
  if (points_.empty()) return {};
  std::optional<Sites>& sites = sites_[frame.method()];
  if (!sites) {
    sites.emplace();
    for (size_t i = 0; i < points_.size(); i++) find_sites(points_[i], i, frame.method(), *sites);
  }
  for (auto [site, end] = sites->equal_range(frame.bci()); site != end; ++site) {
    const StopPoint& point = points_[site->second];
    if (point.kind == Kind::Break) return describe(point);
    if (const std::string write = describe_write(frame, point.place); !write.empty()) {
      return fmt::format("{}: {} from the stack {}", describe(point), write, notes.operands(frame));
    }
  }
  return {};
}

std::string StopPoints::hit(Object* exception) const {
  for (const StopPoint& point : points_) {
    if (point.kind != Kind::Catch || !is_kind_of(class_of(exception), point.place)) continue;
    return fmt::format("{}: {}", describe(point), printable(describe_throwable(exception)));
  }
  return {};
}

}  // namespace heddle::runtime
