// `heddle wasm`. It boots a VM, so that classes are found, verified and linked just as they are for a run.

#include "src/wasm/command.hpp"

#include <algorithm>
#include <filesystem>

#include "runtime/classes/names.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/jdk/launcher.hpp"
#include "runtime/jit/wasm/assembler.hpp"
#include "runtime/jit/wasm/compiler.hpp"
#include "src/commands/class_search.hpp"
#include "src/errors.hpp"
#include "src/files/output_file.hpp"
#include "src/options/words.hpp"
#include "src/run.hpp"
#include "src/wasm/page.hpp"

namespace heddle::cli {
namespace {

namespace wasm = runtime::jit::wasm;
using runtime::Method;

class Wasm final : public Command {
 public:
  Syntax syntax() override {
    return {
        .arguments =
            {
                {"CLASS", "", "the name of a class, or a .j file", &class_name_, true},
                {"-o,--output", "FILE", "the module, as text if FILE ends in .wat; default CLASS.wasm", &output_},
                {"--method", "NAME", "export only this method; may be given many times", &chosen_},
                {"--html", "", "also write a page, beside the module, that calls its exports", &writes_page_},
                search_.class_path_argument(),
                search_.jdk_argument(),
            },
        .closing = "Example:\n  heddle wasm -cp classes Fibonacci -o fibonacci.wasm --html",
    };
  }

  int run() override {
    if (class_name_.ends_with(".class") || class_name_.ends_with(".java")) {
      fail("'{}' is a file; give the name of a compiled class, and its folder with -cp", class_name_);
    }
    std::vector<std::string> arguments{"--jit", "off"};
    if (!search_.class_path.empty()) arguments.insert(arguments.end(), {"-cp", search_.class_path});
    if (!search_.jdk.empty()) arguments.insert(arguments.end(), {"--jdk", search_.jdk});
    arguments.push_back(class_name_);
    Settings settings;
    const runtime::Program program = read_program(arguments, {}, settings);

    if (output_.empty()) output_ = program.name.substr(program.name.find_last_of("./") + 1) + ".wasm";
    const std::string page_path = std::filesystem::path(output_).replace_extension(".html");
    if (writes_page_ && page_path == output_) fail("the page would replace the module '{}'", output_);
    module_file_.emplace(output_);
    if (writes_page_) page_file_.emplace(page_path);
    runtime::inspect_program(settings.vm, program, [this](auto& thread, auto& type) { compile(thread, type); });
  }

 private:
  static std::string utf8(runtime::Thread& thread, std::string_view text) {
    return runtime::to_utf8(runtime::new_string(thread, text));
  }

  std::vector<wasm::Export> exports_of(runtime::Thread& thread, runtime::Class& type) const {
    std::vector<wasm::Export> exports;
    std::vector<std::string> names;
    for (Method& method : type.methods) {
      if (!method.is_public() || !method.is_static() || method.name.starts_with('<')) continue;
      const std::string& name = names.emplace_back(utf8(thread, method.name));
      const bool is_entry_point = name == "main" && method.descriptor == "([Ljava/lang/String;)V";
      if (chosen_.empty() ? !is_entry_point : std::ranges::count(chosen_, name) != 0)
        exports.push_back({name, &method});
    }
    for (const std::string& name : chosen_) {
      if (std::ranges::count(names, name) != 0) continue;
      fail("{} has no public static method '{}'{}", class_name_, name,
           did_you_mean(name, std::vector<std::string_view>(names.begin(), names.end())));
    }
    if (exports.empty())
      fail("{} has no public static method to export{}", class_name_, names.empty() ? "" : " but main");

    const std::vector<wasm::Export> plain = exports;
    for (wasm::Export& one : exports) {
      const bool is_taken = one.name == "memory" || one.name == "release array";
      if (is_taken || std::ranges::count(plain, one.name, &wasm::Export::name) > 1) one.name += one.method->descriptor;
    }
    return exports;
  }

  void compile(runtime::Thread& thread, runtime::Class& type) {
    const std::vector<wasm::Export> exports = exports_of(thread, type);
    const wasm::Module module = wasm::compile_module(thread, exports);
    if (!module.refusals.empty()) {
      std::string report;
      for (const std::string& refusal : module.refusals) report += (report.empty() ? "" : "\nheddle: ") + refusal;
      fail("{}", utf8(thread, report));
    }
    const std::string bytes = wasm::assemble(module.text);
    module_file_->write(output_.ends_with(".wat") ? module.text : bytes);
    if (!page_file_) return;
    std::vector<PageFunction> functions;
    functions.reserve(exports.size());
    for (const wasm::Export& one : exports) functions.push_back({one.name, one.method->descriptor});
    page_file_->write(wasm_page(utf8(thread, runtime::external_name(type)), functions, bytes));
  }

  std::string class_name_;
  std::string output_;
  std::vector<std::string> chosen_;
  bool writes_page_ = false;
  ClassSearch search_;
  std::optional<OutputFile> module_file_;
  std::optional<OutputFile> page_file_;
};

}  // namespace

Command* create_wasm_command() { return new Wasm; }

}  // namespace heddle::cli
