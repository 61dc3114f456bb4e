#include "runtime/jit/x64/backend.hpp"

#include "runtime/jit/passes/passes.hpp"
#include "runtime/jit/x64/emitter.hpp"
#include "runtime/jit/x64/lowering.hpp"

namespace heddle::runtime::jit::x64 {

void MachineCode::place_at(std::byte* start, CompiledCode& code) const {
  std::memcpy(start, bytes.get(), size);
  for (const auto& [end, stub] : stub_calls) {
    const auto distance = static_cast<int32_t>(static_cast<const std::byte*>(stub) - (start + end));
    std::memcpy(start + end - sizeof distance, &distance, sizeof distance);
  }
  code.start = start;
  code.objects = {reinterpret_cast<Ref*>(start + size) - objects.size(), objects.size()};
}

MachineCode generate_code(Graph& graph, const Target& target, std::span<Node* const> kept, CompiledCode& code) {
  lower(graph);
  remove_dead_code(graph);
  SiteWriter sites(code);
  for (const Node* constant : kept) sites.object_index(*constant);
  const Allocation allocation = allocate_registers(graph, sites);

  MachineCode machine_code;
  machine_code.bytes = std::make_unique_for_overwrite<std::byte[]>(MachineCode::kMostSize);
  try {
    Emitter(graph, target, allocation, sites, machine_code).emit_all();
  } catch (const Xbyak::Error& error) {
    if (error != Xbyak::ERR_CODE_IS_TOO_BIG)
      fatal(fmt::format("the compiler made a bad instruction: {}", error.what()));
    throw Bailout{"it is too large"};
  }
  machine_code.objects = sites.objects();
  machine_code.skipped_locks = sites.take_skipped_locks();
  return machine_code;
}

}  // namespace heddle::runtime::jit::x64
