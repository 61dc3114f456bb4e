#include "runtime/stepper/expressions.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "runtime/classes/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/values.hpp"

namespace heddle::runtime {
namespace {

constexpr int32_t kMostElements = 100;

[[noreturn]] void reject(const std::string& why) { throw std::invalid_argument(printable(why)); }

Value read(Object* object, const Field& field) {
  return {field.type(),
          read_value(field.is_static() ? field.holder->mirror().get() : object, field.offset, field.type())};
}

Value element(Array& array, uint32_t index) {
  const BasicType type = class_of(&array).component->basic_type;
  return {type, read_value(&array, Array::kDataOffset + size_t{index} * size_of(type), type)};
}

/// With no object, only a static one.
std::optional<Value> field_named(const Class* type, Object* object, std::string_view name) {
  for (; type != nullptr; type = type->super) {
    const Field* field = type->declared_field(name);
    if (field != nullptr && !field->is_injected() && (field->is_static() || object != nullptr))
      return read(object, *field);
  }
  return std::nullopt;
}

Object* object_in(const Value& value) {
  return value.type == BasicType::Object ? from_bits<Object*>(value.bits) : nullptr;
}

std::string_view take_name(std::string_view& text) {
  const std::string_view name = text.substr(0, text.find_first_of(".["));
  text.remove_prefix(name.size());
  return name;
}

Value take_root(std::string_view& text, const NameScope& scope) {
  std::string name(take_name(text));
  Object* self = nullptr;
  for (const Variable& local : scope.locals) {
    if (name == fmt::format("${}", local.slot) || (name == local.name && !name.empty())) return local.value;
    if (local.name == "this") self = object_in(local.value);
  }
  if (const auto own = field_named(self != nullptr ? &class_of(self) : scope.holder, self, name)) return *own;
  while (text.starts_with('.')) {
    text.remove_prefix(1);
    const std::string_view next = take_name(text);
    if (const auto field = field_named(scope.find_class(name), nullptr, next)) return *field;
    name += fmt::format(".{}", next);
  }
  reject(fmt::format("'{}' is no local, field or static field of a loaded class; locals have names only with javac -g",
                     name));
}

std::string describe_fields(const Class& type, Object* object) {
  std::string text = object != nullptr && type.super != nullptr ? describe_fields(*type.super, object) : "";
  for (const Field& field : type.fields) {
    if (field.is_injected() || field.is_static() != (object == nullptr)) continue;
    text += fmt::format("\n  {} = {}", printable(field.name), describe(read(object, field)));
  }
  return text;
}

}  // namespace

uint32_t parse_number(std::string_view word) {
  uint32_t number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error != std::errc() || end != word.end()) reject(fmt::format("expected a whole number, not '{}'", word));
  return number;
}

const Class* NameScope::find_class(const std::string& pattern) const {
  const auto found = std::ranges::find_if(classes, [&](const Class* type) { return matches(*type, pattern); });
  return found != classes.end() ? *found : nullptr;
}

Value evaluate(std::string_view expression, const NameScope& scope) {
  std::string_view rest = expression;
  Value value = take_root(rest, scope);
  while (!rest.empty()) {
    const std::string_view done = expression.substr(0, expression.size() - rest.size());
    Object* object = object_in(value);
    if (object == nullptr) reject(fmt::format("{} is {}", done, describe(value)));
    auto* array = class_of(object).is_array() ? static_cast<Array*>(object) : nullptr;
    if (rest.starts_with('.')) {
      rest.remove_prefix(1);
      const std::string_view name = take_name(rest);
      const std::optional<Value> field = array != nullptr && name == "length"
                                             ? Value{BasicType::Int, to_bits(array->length)}
                                             : field_named(&class_of(object), object, name);
      if (!field) reject(fmt::format("{} has no field '{}'", external_name(class_of(object)), name));
      value = *field;
      continue;
    }
    const size_t end = rest.find(']');
    if (!rest.starts_with('[') || end == std::string_view::npos)
      reject(fmt::format("expected .field or [index] after {}", done));
    if (array == nullptr) reject(fmt::format("{} is not an array", done));
    const uint32_t index = parse_number(rest.substr(1, end - 1));
    if (index >= static_cast<uint32_t>(array->length)) reject(fmt::format("{} has {} elements", done, array->length));
    value = element(*array, index);
    rest.remove_prefix(end + 1);
  }
  return value;
}

std::string describe_fully(const Value& value) {
  Object* object = object_in(value);
  if (object == nullptr || class_class.is_instance(object)) return describe(value);
  if (string_class.is_instance(object)) return '"' + printable(to_utf8(object)) + '"';
  if (!class_of(object).is_array()) return describe(value) + describe_fields(class_of(object), object);
  auto& array = *static_cast<Array*>(object);
  std::string text;
  for (int32_t i = 0; i < std::min(array.length, kMostElements); i++)
    text += (i == 0 ? "" : ", ") + describe(element(array, i));
  if (array.length > kMostElements) text += fmt::format(", and {} more", array.length - kMostElements);
  return fmt::format("{} {{{}}}", describe(value), text);
}

std::string describe_statics(const Class& type) {
  return printable(external_name(type)) + (type.is_initialised() ? "" : ", not initialised yet") +
         describe_fields(type, nullptr);
}

}  // namespace heddle::runtime
