// One method's graph, and its machine code as binutils' objdump reads it.

#include <sys/mman.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

#include "runtime/classes/names.hpp"
#include "runtime/jit/ir/printer.hpp"
#include "runtime/jit/reports.hpp"
#include "runtime/jit/state.hpp"

namespace heddle::runtime::jit {
namespace {

bool is_wanted(const Method& method) {
  const std::string& wanted = shared.config.dumped_method;
  return !wanted.empty() &&
         fmt::format(".{}.{}", external_name(*method.holder), method.name).ends_with(fmt::format(".{}", wanted));
}

/// Puts each node's name above its first instruction. Empty if objdump cannot be run.
std::string disassemble(const InstalledCode& code, const x64::MachineCode& machine_code) {
  const int file = memfd_create("code", MFD_CLOEXEC);
  if (file < 0) return {};
  std::string text;
  const std::string command = fmt::format(
      "objdump -D -b binary -m i386:x86-64 -M intel --no-show-raw-insn /proc/{}/fd/{} 2>/dev/null", getpid(), file);
  std::FILE* listing = write(file, code.start, machine_code.code_size) > 0 ? popen(command.c_str(), "re") : nullptr;
  auto origin = machine_code.origins.begin();
  for (std::array<char, 256> line{}; listing != nullptr && std::fgets(line.data(), line.size(), listing) != nullptr;) {
    char* end = nullptr;
    const unsigned long offset = std::strtoul(line.data(), &end, 16);
    if (*end != ':') continue;
    for (; origin != machine_code.origins.end() && origin->first <= offset; ++origin) text += describe(*origin->second);
    text += fmt::format("    {}", line.data());
  }
  if (listing != nullptr) pclose(listing);
  close(file);
  return text;
}

}  // namespace

void dump_if_wanted(const InstalledCode& code, const Graph& graph, const x64::MachineCode& machine_code) {
  if (!is_wanted(*code.method)) return;
  const std::string listing = disassemble(code, machine_code);
  fmt::print(stderr, "graph of {}\n{}\nmachine code\n{}\n", name_of(code), describe(graph),
             listing.empty() ? "  not shown, since objdump did not run\n" : listing);
}

}  // namespace heddle::runtime::jit
