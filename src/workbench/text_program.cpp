#include "src/workbench/text_program.hpp"

#include <algorithm>
#include <map>

#include "runtime/classfile/edit/save.hpp"
#include "runtime/classfile/text/parser.hpp"
#include "runtime/classfile/text/strings.hpp"
#include "src/errors.hpp"
#include "src/files/text_file.hpp"
#include "src/workbench/class_finder.hpp"

namespace heddle::cli {
namespace {

using classfile::ClassDef;

/// The order in which a loader can define them.
std::vector<const ClassDef*> supertypes_first(const std::vector<ClassDef>& classes) {
  std::map<std::string_view, const ClassDef*> unvisited;
  for (const ClassDef& one : classes) {
    if (!unvisited.emplace(one.name, &one).second)
      throw classfile::AssemblyError(one.position, "this class is there twice");
  }
  std::vector<const ClassDef*> ordered;
  std::vector<const ClassDef*> path;
  const auto enter = [&](const std::string& name) {
    const auto node = unvisited.extract(name);
    if (node) path.push_back(node.mapped());
    return !node.empty();
  };
  for (const ClassDef& one : classes) {
    for (enter(one.name); !path.empty();) {
      const ClassDef& last = *path.back();
      if (enter(last.super_name) || std::any_of(last.interfaces.begin(), last.interfaces.end(), enter)) continue;
      ordered.push_back(&last);
      path.pop_back();
    }
  }
  return ordered;
}

std::string main_class_of(const std::vector<ClassDef>& classes) {
  const auto found = std::find_if(classes.begin(), classes.end(), [](const ClassDef& one) {
    return std::any_of(one.methods.begin(), one.methods.end(),
                       [](const auto& method) { return method.name == "main"; });
  });
  return classfile::to_utf8((found != classes.end() ? *found : classes.front()).name);
}

}  // namespace
}  // namespace heddle::cli

void heddle_tool_assemble_program(heddle::runtime::Program& program, const std::string& jdk,
                                  const std::string& class_path, bool verify) {
  using namespace heddle;
  const std::string text = cli::read_text_file(program.name, classfile::kMaxTextBytes);
  cli::ClassFinder finder({jdk, class_path});
  classfile::ClassIndex index(finder.for_index());
  try {
    std::vector<classfile::ClassDef> classes;
    classfile::parse_classes(text, [&](classfile::ClassDef one) { index.add(classes.emplace_back(std::move(one))); });
    for (const classfile::ClassDef* one : cli::supertypes_first(classes)) {
      program.classes.push_back(classfile::save_class(*one, index, {verify}));
    }
    program.name = cli::main_class_of(classes);
  } catch (const classfile::AssemblyError& error) {
    std::string report = classfile::describe_error(error, program.name, text);
    report.pop_back();
    throw cli::JavaError(report);
  }
}
