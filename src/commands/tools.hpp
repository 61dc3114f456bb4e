#pragma once

#include <dlfcn.h>

#include <memory>
#include <string>

#include "src/commands/command.hpp"
#include "src/errors.hpp"

namespace heddle::cli {

/// The tools and their libraries are loaded only here, so they add nothing to the start of a program.
template <typename Function>
Function* find_in_tools(const std::string& symbol) {
  void* library = dlopen("$ORIGIN/libheddle-tools.so", RTLD_NOW);
  void* address = library != nullptr ? dlsym(library, symbol.c_str()) : nullptr;
  if (address == nullptr) fail("cannot load the tools, which belong beside libjvm.so: {}", dlerror());
  return reinterpret_cast<Function*>(address);
}

inline std::unique_ptr<Command> create_command(const Subcommand& subcommand) {
  auto* create = subcommand.create;
  if (create == nullptr) create = find_in_tools<Command*()>(fmt::format("heddle_tool_{}", subcommand.name));
  return std::unique_ptr<Command>(create());
}

}  // namespace heddle::cli
