#include "tests/runtime/classfile/round_trip.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "runtime/classfile/text/graph.hpp"
#include "runtime/classfile/text/parser.hpp"
#include "runtime/classfile/text/type_commentary.hpp"
#include "tests/runtime/classfile/jdk_classes.hpp"

namespace heddle::classfile {

ClassIndex jdk_index() {
  return ClassIndex([](std::string_view name) -> std::optional<std::vector<uint8_t>> {
    const std::string_view module = jdk_image().module_of_package(name.substr(0, name.rfind('/')));
    const auto bytes = jdk_image().find(module, std::string(name) + ".class");
    return bytes ? std::optional(std::vector(bytes->begin(), bytes->end())) : std::nullopt;
  });
}

std::string sample(const std::string& name) {
  std::ifstream file(std::filesystem::path(HEDDLE_SAMPLES) / name);
  return {std::istreambuf_iterator<char>(file), {}};
}

std::vector<uint8_t> assemble(std::string_view text, const SaveOptions& options) {
  static ClassIndex index = jdk_index();
  return save_class(parse_class(text), index, options);
}

std::string disassemble(Bytes bytes, const LoadOptions& options) { return print_class(load_class(bytes, options)); }

void exercise_round_trips(Bytes bytes) {
  std::pmr::monotonic_buffer_resource arena;
  const ClassFile& file = read_any_class(bytes, arena);
  ClassIndex index;
  if (file.name == file.super_name) return;
  const ClassDef plain = load_class(file);
  parse_class(print_class(plain, type_commentary(file, index)));
  for (size_t i = 0; i < plain.methods.size(); ++i) {
    if (plain.methods[i].body) print_graph(plain, i);
  }
  const std::string text = print_class(load_class(file, {.exact = true}));
  const std::vector<uint8_t> again = save_class(parse_class(text), index, {.verify = false});
  if (!std::ranges::equal(bytes, again)) throw std::logic_error("exact text gave other bytes:\n" + text);
}

bool exercise_text(std::string_view text) {
  std::vector<std::vector<uint8_t>> classes;
  try {
    ClassIndex index;
    parse_classes(text, [&](const ClassDef& definition) {
      save_class(definition, index, {.verify = false});
      classes.push_back(save_class(definition, index));
    });
  } catch (const AssemblyError& error) {
    if (error.position.line == 0) throw std::logic_error(std::string("an error has no place: ") + error.what());
    describe_error(error, "text", text);
    return false;
  }
  for (const std::vector<uint8_t>& bytes : classes) exercise_round_trips(bytes);
  return true;
}

}  // namespace heddle::classfile
