#include <cerrno>
#include <cstring>

#include "runtime/classfile/edit/byte_writer.hpp"
#include "runtime/classfile/edit/load.hpp"
#include "runtime/classfile/text/graph.hpp"
#include "runtime/classfile/text/strings.hpp"
#include "runtime/classfile/text/type_commentary.hpp"
#include "src/errors.hpp"
#include "src/workbench/class_folder.hpp"
#include "src/workbench/class_inputs.hpp"

namespace heddle::cli {
namespace {

using classfile::ClassDef;

/// Leaves the class's header, its methods and the bootstrap methods that they name.
void keep_only_methods(ClassDef& definition) {
  definition.fields.clear();
  definition.components.reset();
  definition.attributes = {};
  std::set<std::string_view> named;
  for_each_op(definition, [&](const classfile::Op& op) { named.insert(op.constant.owner); });
  std::erase_if(definition.bootstraps, [&](const classfile::Bootstrap& one) { return !named.contains(one.label); });
}

class Disasm final : public Command {
 public:
  Syntax syntax() override {
    return {
        .arguments =
            {
                {"INPUT", "", "class files, jars, folders, names of classes, or modules of the JDK", &inputs_, true},
                {"-o,--output", "DIR", "write a file for each class instead of printing", &output_},
                {"--exact", "", "keep all that asm needs to give back the same bytes", &load_.exact},
                {"--pool", "", "list the constant pool, with its references resolved", &load_.keep_pool},
                {"--frames", "", "show each instruction's offset, and the types before it runs", &frames_},
                {"--cfg", "", "write each method's control flow for Graphviz", &graphs_},
                {"--method", "NAME", "only the methods of this name, or this name and descriptor", &method_},
                search_.class_path_argument(),
                search_.jdk_argument(),
            },
        .closing =
            "Examples:\n"
            "  heddle disasm --frames --method hashCode java.lang.String\n"
            "  heddle disasm --cfg --method main Main.class | dot -Tsvg > main.svg\n"
            "  heddle disasm app.jar -o text && heddle asm text -o classes",
    };
  }

  int run() override {
    ClassFinder finder(search_, frames_ ? inputs_ : std::vector<std::string>());
    classfile::ClassIndex index(finder.for_index());
    if (!output_.empty()) folder_.emplace(output_, graphs_ ? ".dot" : ".j");
    for (const std::string& input : inputs_) {
      bool has_classes = false;
      for_each_class(input, finder, [&](const std::string& origin, const std::function<std::string()>& read) {
        has_classes = true;
        disassemble(origin, read, index);
      });
      if (!has_classes) std::fprintf(stderr, "heddle: there are no class files in '%s'\n", input.c_str());
    }
    if (std::fflush(stdout) != 0) fail_to_print();
    if (!method_.empty() && !has_shown_ && !has_failed_)
      fail("there is no method '{}'{}", method_, graphs_ ? " with code" : "");
    return has_failed_ || !has_shown_ ? EXIT_FAILURE : EXIT_SUCCESS;
  }

 private:
  [[noreturn]] static void fail_to_print() { fail("cannot write to standard output: {}", std::strerror(errno)); }

  /// A bad class is reported and passed over. Output that cannot be written ends the run.
  void disassemble(const std::string& origin, const std::function<std::string()>& read, classfile::ClassIndex& index) {
    bool is_writing = false;
    try {
      const std::string bytes = read();
      std::pmr::monotonic_buffer_resource arena;
      const classfile::ClassFile& file = classfile::read_any_class(classfile::as_bytes(bytes), arena);
      ClassDef definition = classfile::load_class(file, load_);
      const std::string text = print(definition, frames_ ? classfile::type_commentary(file, index) : nullptr);
      is_writing = true;
      if (!text.empty()) write(definition, origin, text);
    } catch (const classfile::AssemblyError& error) {
      report(origin, error);
    } catch (const std::runtime_error& error) {
      if (is_writing) throw;
      report(origin, error);
    }
  }

  void report(const std::string& origin, const std::exception& error) {
    has_failed_ = true;
    std::fprintf(stderr, "heddle: %s\n", classfile::to_utf8(origin + ": " + error.what()).c_str());
  }

  /// Takes from `definition` the methods that were not asked for.
  std::string print(ClassDef& definition, const classfile::Commentary& commentary) const {
    std::vector<size_t> places;
    std::vector<classfile::MemberDef> chosen;
    for (size_t i = 0; i < definition.methods.size(); ++i) {
      classfile::MemberDef& method = definition.methods[i];
      const auto is_named = [&](const std::string& name) { return classfile::to_utf8(name) == method_; };
      if (!method_.empty() && !is_named(method.name) && !is_named(method.name + method.descriptor)) continue;
      if (graphs_ && !method.body) continue;
      places.push_back(i);
      chosen.push_back(std::move(method));
    }
    if (!method_.empty() && chosen.empty()) return {};
    definition.methods = std::move(chosen);
    if (!method_.empty()) keep_only_methods(definition);

    classfile::Commentary by_place;
    if (commentary) by_place = [&](size_t method, const classfile::Op& op) { return commentary(places[method], op); };
    if (!graphs_) return classfile::print_class(definition, by_place);
    std::string text;
    for (size_t i = 0; i < places.size(); ++i) text += classfile::print_graph(definition, i, by_place);
    return text;
  }

  void write(const ClassDef& definition, const std::string& origin, const std::string& text) {
    if (folder_) {
      folder_->write(definition, origin, text);
    } else {
      if (has_shown_) std::fputc('\n', stdout);
      if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size()) fail_to_print();
    }
    has_shown_ = true;
  }

  std::vector<std::string> inputs_;
  std::string output_;
  classfile::LoadOptions load_;
  bool frames_ = false;
  bool graphs_ = false;
  std::string method_;
  ClassSearch search_;

  std::optional<ClassFolder> folder_;
  bool has_shown_ = false;
  bool has_failed_ = false;
};

}  // namespace

HEDDLE_TOOL Command* heddle_tool_disasm() { return new Disasm; }

}  // namespace heddle::cli
