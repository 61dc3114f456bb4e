#include "runtime/classes/names.hpp"

#include <algorithm>

#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"

namespace heddle::runtime {
namespace {

std::string replaced(std::string_view text, char from, char to) {
  std::string result(text);
  std::replace(result.begin(), result.end(), from, to);
  return result;
}

std::string origin_of(const Class& type) {
  const Module& module = *type.package->module;
  const std::string_view loader = type.loader->description();
  if (!module.is_named()) return fmt::format("unnamed module of loader {}", loader);
  const bool shows_version = !module.version.empty() && !module.location.starts_with("jrt:/java.") &&
                             !module.location.starts_with("jrt:/jdk.");
  return fmt::format("module {}{}{} of loader {}", module.name, shows_version ? "@" : "",
                     shows_version ? module.version : "", loader);
}

}  // namespace

std::string dotted(std::string_view internal_name) { return replaced(internal_name, '/', '.'); }

std::string slashed(std::string_view binary_name) { return replaced(binary_name, '.', '/'); }

std::string external_name(const Class& type) {
  std::string name = dotted(type.name);
  if (type.element().is_hidden) name[name.rfind('+')] = '/';
  return name;
}

std::string source_name(std::string_view descriptor) {
  const size_t dimensions = descriptor.find_first_not_of('[');
  const std::string_view element = descriptor.substr(dimensions);
  std::string name = element.front() == 'L' ? dotted(classfile::class_name_of(element))
                                            : std::string(primitive_class(value_type(element)).name);
  for (size_t i = 0; i < dimensions; i++) name += "[]";
  return name;
}

std::string descriptor_of(const Class& type) {
  if (type.is_primitive()) return {static_cast<char>(type.basic_type)};
  return type.is_array() ? std::string(type.name) : fmt::format("L{};", type.name);
}

std::string method_name(std::string_view holder, std::string_view name, std::string_view descriptor) {
  std::string parameters;
  for (const std::string_view parameter : classfile::parameters(descriptor)) {
    parameters += (parameters.empty() ? "" : ", ") + source_name(parameter);
  }
  return fmt::format("{} {}{}{}({})", source_name(classfile::return_descriptor(descriptor)), holder,
                     holder.empty() ? "" : ".", name, parameters);
}

std::string method_name(const Method& method) {
  return method_name(external_name(*method.holder), method.name, method.descriptor);
}

std::string_view kind_of(const Class& type) {
  return type.is_interface() ? "interface" : type.is_abstract() ? "abstract class" : "class";
}

std::string describe_origin(const Class& type) {
  return fmt::format("{} is in {}", external_name(type), origin_of(type));
}

std::string describe_origins(const Class& first, const Class& second) {
  if (first.package->module == second.package->module) {
    return fmt::format("{} and {} are in {}", external_name(first), external_name(second), origin_of(first));
  }
  return describe_origin(first) + "; " + describe_origin(second);
}

}  // namespace heddle::runtime
