// Every file is parsed twice: once to learn the classes' supertypes, which stack maps need, and once to save them. So
// only one class is held in full at a time.

#include "runtime/classfile/edit/byte_writer.hpp"
#include "runtime/classfile/edit/save.hpp"
#include "runtime/classfile/text/parser.hpp"
#include "runtime/classfile/text/strings.hpp"
#include "src/errors.hpp"
#include "src/files/text_file.hpp"
#include "src/workbench/class_finder.hpp"
#include "src/workbench/class_folder.hpp"

namespace heddle::cli {
namespace {

using classfile::AssemblyError;
using classfile::ClassDef;

class Asm final : public Command {
 public:
  Syntax syntax() override {
    return {
        .arguments =
            {
                {"INPUT", "", "files of assembler text, folders of .j files, or - for standard input", &inputs_, true},
                {"-o,--output", "DIR", "where to write the class files; default .", &output_},
                {"--no-verify", "", "also write classes that a VM would refuse", &skips_verification_},
                search_.class_path_argument(),
                search_.jdk_argument(),
            },
        .closing =
            "Examples:\n"
            "  heddle asm Hello.j -o classes\n"
            "  heddle Hello.j                 assemble and run, and write nothing",
    };
  }

  int run() override {
    if (output_.empty()) fail("--output needs a folder");
    ClassFinder finder(search_, {output_});
    classfile::ClassIndex index(finder.for_index());
    std::vector<Source> sources;
    for (const std::string& path : files()) {
      try {
        std::string text = read(path);
        if (!parse(path, text, [&](const ClassDef& definition) { index.add(definition); })) continue;
        // A pipe cannot be read again.
        sources.push_back({path, path != "-" && std::filesystem::is_regular_file(path) ? "" : std::move(text)});
      } catch (const std::runtime_error& error) {
        has_failed_ = true;
        print_error(error);
      }
    }
    ClassFolder folder(output_, ".class");
    for (Source& source : sources) save(source, index, folder);
    if (!skips_verification_) warn_of_missing(index.trusted());
    return has_failed_ ? EXIT_FAILURE : EXIT_SUCCESS;
  }

 private:
  struct Source {
    std::string path;
    std::string kept_text;
  };

  static std::string read(const std::string& path) {
    return read_text_file(path == "-" ? "/dev/stdin" : path, classfile::kMaxTextBytes);
  }

  std::vector<std::string> files() const {
    std::vector<std::string> paths;
    for (const std::string& input : inputs_) {
      const size_t before = paths.size();
      if (std::error_code absent; std::filesystem::is_directory(input, absent)) {
        for_each_file(input, ".j", [&](const std::filesystem::path& path) { paths.push_back(path); });
      } else {
        paths.push_back(input);
      }
      if (paths.size() == before) fail("there are no .j files in '{}'", input);
    }
    return paths;
  }

  void report(const AssemblyError& error, const std::string& path, std::string_view text) {
    has_failed_ = true;
    std::fputs(classfile::describe_error(error, path, text).c_str(), stderr);
  }

  bool parse(const std::string& path, std::string_view text, const std::function<void(ClassDef)>& accept) {
    try {
      classfile::parse_classes(text, accept);
      return true;
    } catch (const AssemblyError& error) {
      report(error, path, text);
      return false;
    }
  }

  void save(Source& source, classfile::ClassIndex& index, ClassFolder& folder) {
    const std::string text = source.kept_text.empty() ? read(source.path) : std::move(source.kept_text);
    parse(source.path, text, [&](const ClassDef& definition) {
      try {
        const std::vector<uint8_t> bytes = classfile::save_class(definition, index, {.verify = !skips_verification_});
        folder.write(definition, source.path, classfile::as_text(bytes));
      } catch (const AssemblyError& error) {
        report(error, source.path, text);
      }
    });
  }

  static void warn_of_missing(const std::set<std::string>& names) {
    if (names.empty()) return;
    const std::string others = names.size() > 1 ? fmt::format(" and {} more", names.size() - 1) : "";
    std::fprintf(stderr, "heddle: warning: could not verify every use of the class %s%s; -cp says where to look\n",
                 classfile::to_utf8(*names.begin()).c_str(), others.c_str());
  }

  std::vector<std::string> inputs_;
  std::string output_ = ".";
  bool skips_verification_ = false;
  ClassSearch search_;
  bool has_failed_ = false;
};

}  // namespace

HEDDLE_TOOL Command* heddle_tool_asm() { return new Asm; }

}  // namespace heddle::cli
