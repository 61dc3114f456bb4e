#include "runtime/explore/wording.hpp"

#include "runtime/classes/modules.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/mirrors.hpp"
#include "runtime/execution/strings.hpp"

namespace heddle::runtime {
namespace {

using Action = WatchedSite::Action;

constexpr int32_t kLongestString = 24;

std::string describe_object(Object* object) {
  if (object == nullptr) return "null";
  if (class_class.is_instance(object)) return short_name(mirrored_class(object)) + ".class";
  if (string_class.is_instance(object) && string_length(object) <= kLongestString) return '"' + to_utf8(object) + '"';
  const std::string name = short_name(class_of(object));
  return object->identity_hash == 0 ? name : fmt::format("{}@{:04x}", name, object->identity_hash & 0xffff);
}

std::string describe_place(const Step& step) {
  if (const Field* field = step.site.field) {
    return fmt::format("{}.{}", field->is_static() ? short_name(*field->holder) : describe_object(step.object),
                       field->name);
  }
  const int64_t index = (step.offset - static_cast<int64_t>(Array::kDataOffset)) >> class_of(step.object).element_shift;
  return fmt::format("{}[{}]", describe_object(step.object), index);
}

}  // namespace

std::string short_name(const Class& type) {
  if (type.is_array()) return short_name(*type.component) + "[]";
  const std::string_view name = type.file != nullptr ? type.file->name : type.name;
  return std::string(name.substr(name.rfind('/') + 1));
}

std::string short_name(const Method& method) {
  const std::string holder = short_name(*method.holder);
  return method.is_constructor() ? "new " + holder : fmt::format("{}.{}", holder, method.name);
}

std::string source_line(const Location& location) {
  const std::optional<std::string_view> file = classfile::source_file(*location.method().holder->file);
  return file && location.line() > 0 ? fmt::format("{}:{}", *file, location.line()) : short_name(location.method());
}

std::string source_path(const Class& type) {
  const std::optional<std::string_view> file = classfile::source_file(*type.file);
  if (!file || !file->ends_with(".java") || file->find('/') != std::string_view::npos) return {};
  const std::string_view package = package_of(type.file->name);
  return fmt::format("{}{}{}", package, package.empty() ? "" : "/", *file);
}

std::string describe_value(BasicType type, uint64_t bits) {
  switch (type) {
    case BasicType::Object: return describe_object(from_bits<Object*>(bits));
    case BasicType::Boolean: return bits != 0 ? "true" : "false";
    case BasicType::Float: return fmt::format("{}", from_bits<float>(bits));
    case BasicType::Double: return fmt::format("{}", from_bits<double>(bits));
    case BasicType::Long: return std::to_string(from_bits<int64_t>(bits));
    default: return std::to_string(from_bits<int32_t>(narrow(type, bits)));
  }
}

std::string describe_step(const Step& step) {
  switch (step.site.action) {
    case Action::Read:
      return fmt::format("reads {} = {}", describe_place(step), describe_value(step.type, step.before));
    case Action::Write:
      return fmt::format("writes {} = {}", describe_place(step), describe_value(step.type, step.after));
    case Action::Lock: return "locks " + describe_object(step.object);
    case Action::Initialise: return "initialises " + short_name(mirrored_class(step.object));
    default: return "calls native code";
  }
}

std::string describe_values(const Step& step) {
  const std::string before = describe_value(step.type, step.before);
  return step.after == step.before ? before : before + " -> " + describe_value(step.type, step.after);
}

}  // namespace heddle::runtime
