#include "runtime/interpreter/watching.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <set>

#include "runtime/classes/resolution.hpp"
#include "runtime/classes/unit.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/classfile/flow/reference_maps.hpp"
#include "runtime/execution/frame_roots.hpp"
#include "runtime/interpreter/quickening.hpp"
#include "runtime/interpreter/site.hpp"

namespace heddle::runtime {
namespace {

using classfile::Instruction;
using classfile::Opcode;
using classfile::Tag;
using Action = WatchedSite::Action;
using Place = WatchedSite::Place;

template <size_t Size>
bool starts_with_any(std::string_view text, const std::array<std::string_view, Size>& prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return text.starts_with(prefix); });
}

/// Code that works on immutable values or on the VM's caches, so that no switch inside it can matter.
bool is_opaque(const Class& type) {
  static constexpr auto kOpaque = std::to_array<std::string_view>(
      {"java/lang/invoke/", "sun/invoke/", "sun/nio/cs/", "java/lang/Integer", "java/lang/Long", "java/lang/Character",
       "java/lang/StringLatin1", "java/lang/StringUTF16", "java/lang/StringCo", "java/lang/FdLibm",
       "jdk/internal/org/objectweb/"});
  return type.name == "java/lang/String" || starts_with_any(type.name, kOpaque);
}

Cell& site_cell(const Method& method, Cell* cell) {
  return cell[method.is_interpreted() ? method.code().bytecode.size() : 2];
}

/// Whether a round of a loop may leave the next a value in its frame: an operand, or a local that the loop writes and
/// that some path from its header reads first.
bool carries_values(Method& method, const Instruction& edge) {
  const classfile::ReferenceMaps& maps = reference_maps_of(method);
  if (maps.is_reachable(edge.target) && maps.stack_depth(edge.target) != 0) return true;
  using Locals = std::set<uint16_t>;
  Locals read_first;
  Locals written;
  // Written on every path to the instruction in hand, and on every jump so far to each later one.
  Locals set;
  std::map<uint32_t, Locals> set_at;
  const auto keep_common = [](Locals& locals, const Locals& others) {
    std::erase_if(locals, [&](uint16_t local) { return !others.contains(local); });
  };
  const classfile::Bytes bytecode = method.code().bytecode;
  bool falls_in = true;
  for (uint32_t bci = edge.target; bci < edge.bci; bci += classfile::instruction_length(bytecode, bci)) {
    if (const auto jumps = set_at.find(bci); jumps != set_at.end()) {
      if (!falls_in) set = jumps->second;
      keep_common(set, jumps->second);
    }
    const Instruction instruction = classfile::decode(bytecode, bci);
    const uint16_t local = instruction.index;
    const bool increments = instruction.opcode == Opcode::Iinc;
    if ((increments || is_local_load(instruction.opcode)) && !set.contains(local)) read_first.insert(local);
    if (increments || is_local_store(instruction.opcode)) {
      written.insert(local);
      set.insert(local);
    }
    for_each_target(bytecode, instruction,
                    [&](uint32_t target) { keep_common(set_at.try_emplace(target, set).first->second, set); });
    falls_in = falls_through(info(instruction.opcode).flow);
  }
  keep_common(read_first, written);
  return !read_first.empty();
}

std::optional<WatchedSite> describe_field(Opcode opcode, const Field& field) {
  if (field.is_final()) return std::nullopt;
  const bool writes = opcode == Opcode::Putfield || opcode == Opcode::Putstatic;
  return WatchedSite{
      .action = writes ? Action::Write : Action::Read,
      .place = field.is_static() ? Place::Static : Place::Field,
      .type = field.type(),
      .synchronises = field.is_volatile(),
      .depth = static_cast<uint8_t>((field.is_static() ? 0 : 1) + (writes ? slot_count(field.type()) : 0)),
      .field = &field};
}

bool names_field(Opcode opcode) { return opcode >= Opcode::Getstatic && opcode <= Opcode::Putfield; }

std::optional<WatchedSite> describe_instruction(Method& method, const Instruction& instruction, const Field* field) {
  const Opcode opcode = instruction.opcode;
  if (is_opaque(*method.holder)) return std::nullopt;
  if (field != nullptr) return describe_field(opcode, *field);
  const bool stores = opcode >= Opcode::Iastore && opcode <= Opcode::Sastore;
  if (stores || (opcode >= Opcode::Iaload && opcode <= Opcode::Saload)) {
    return WatchedSite{.action = stores ? Action::Write : Action::Read,
                       .place = Place::Element,
                       .depth = static_cast<uint8_t>(info(opcode).popped_slots)};
  }
  const classfile::Bytes bytecode = method.code().bytecode;
  bool goes_back = false;
  for_each_target(bytecode, instruction, [&](uint32_t target) { goes_back |= target <= instruction.bci; });
  if (!goes_back) return std::nullopt;
  const bool polls = info(opcode).flow != classfile::Flow::Switch && !carries_values(method, instruction);
  return WatchedSite{.action = polls ? Action::PollingLoop : Action::Loop};
}

/// One of Unsafe's accessors, whose first parameters are an object and an offset.
WatchedSite describe_accessor(const Method& method) {
  const std::string_view name = method.name;
  WatchedSite site{.place = Place::Address, .depth = static_cast<uint8_t>(method.argument_slots - 1)};
  site.action = name.starts_with("getAndAdd")                              ? Action::Add
                : name.find("ompareAnd") != std::string_view::npos         ? Action::CompareAndSet
                : name.starts_with("put") || name.starts_with("getAndSet") ? Action::Write
                                                                           : Action::Read;
  site.type = site.action == Action::Read ? method.result
                                          : value_type(method.descriptor.substr(method.descriptor.find(";J") + 2));
  site.synchronises = name.find("And") != std::string_view::npos || name.ends_with("Volatile") ||
                      name.ends_with("Acquire") || name.ends_with("Release") || name.ends_with("Opaque");
  return site;
}

std::optional<WatchedSite> describe_native(const Method& method) {
  static constexpr auto kAccessors = std::to_array<std::string_view>({"get", "put", "compareAnd", "weakCompareAnd"});
  static constexpr auto kSignals = std::to_array<std::string_view>(
      {"start0", "interrupt0", "getState", "threadState", "isAlive", "getStackTrace0", "stop0", "suspend0", "resume0"});
  static constexpr auto kClocks = std::to_array<std::string_view>({"nanoTime", "sleep", "wait", "gc"});
  const std::string_view holder = method.holder->name;
  if (holder == "java/lang/StrictMath") return std::nullopt;
  if (holder == "jdk/internal/misc/Unsafe") {
    if (method.name == "park") return WatchedSite{.action = Action::Park};
    if (method.name == "unpark") return WatchedSite{.action = Action::Signal};
    if (method.descriptor.starts_with("(Ljava/lang/Object;J") && starts_with_any(method.name, kAccessors)) {
      return describe_accessor(method);
    }
  }
  if ((holder == "java/lang/System" && method.name == "arraycopy") ||
      (holder == "java/lang/Object" && method.name == "clone")) {
    return WatchedSite{.action = Action::Copy};
  }
  if (holder == "java/lang/Thread" && starts_with_any(method.name, kSignals)) {
    return WatchedSite{.action = Action::Signal};
  }
  if (holder.starts_with("java/lang/") && method.is_native() && starts_with_any(method.name, kClocks)) {
    return WatchedSite{.action = Action::Clock};
  }
  if (method.native == nullptr || holder.starts_with("sun/nio/") || holder.starts_with("java/io/")) {
    return WatchedSite{.action = Action::Outside};
  }
  return std::nullopt;
}

/// Whether resolving the instruction has java.lang.invoke run Java code.
bool is_linked_by_library(const Quickening& site) {
  const classfile::ConstantPool& pool = site.caller().pool();
  switch (site.instruction.opcode) {
    case Opcode::Invokedynamic: return true;
    case Opcode::Ldc:
    case Opcode::LdcW:
    case Opcode::Ldc2W: {
      const Tag tag = pool.tag(site.instruction.index);
      return tag == Tag::MethodType || tag == Tag::MethodHandle || tag == Tag::Dynamic;
    }
    case Opcode::Invokevirtual: {
      const classfile::MemberRef member = pool.member_ref(site.instruction.index);
      const std::string_view holder = pool.class_name(member.class_index);
      if (holder != "java/lang/invoke/MethodHandle" && holder != "java/lang/invoke/VarHandle") return false;
      return member.name != "invokeBasic" &&
             resolve_method(site.thread, site.caller(), site.instruction.index).is_native();
    }
    default: return false;
  }
}

void keep(Method& method, Cell* cell, uint32_t bci, WatchedSite site) {
  site.key = site_key(method, bci);
  site.in_library = is_library(*method.holder);
  Cell& slot = site_cell(method, cell);
  if (slot.word() == 0) slot.word() = compress(&method.holder->unit->arena().make<WatchedSite>());
  *slot.pointer<WatchedSite>() = site;
}

Op quicken_at(Thread& thread, Method& method, uint32_t bci) {
  Quickening site{thread, method, classfile::decode(method.code().bytecode, bci), cells_of(method) + bci};
  Op op = Op::Quicken;
  const auto work = [&] { op = choose_operation(site); };
  is_linked_by_library(site) ? watcher->link(thread, method, bci, work) : work();
  const Field* field =
      names_field(site.instruction.opcode) ? &resolve_field(thread, site.caller(), site.instruction.index) : nullptr;
  if (std::optional<WatchedSite> watched = describe_instruction(method, site.instruction, field)) {
    watched->op = op;
    watched->is_settled = site.may_keep;
    keep(method, site.cell, bci, *watched);
  } else if (site.may_keep) {
    keep_operation(site, op);
  }
  return op;
}

bool starts_instruction(classfile::Bytes bytecode, uint32_t wanted) {
  uint32_t bci = 0;
  while (bci < std::min<size_t>(wanted, bytecode.size())) bci += classfile::instruction_length(bytecode, bci);
  return bci == wanted && bci < bytecode.size();
}

}  // namespace

uint32_t site_key(const Method& method, uint32_t bci) {
  const uint64_t digest = digest_of(method.name, digest_of(method.holder->file->name) + method.descriptor.size());
  return static_cast<uint32_t>(digest ^ digest >> 32) + bci;
}

void watch_native(Method& method, std::span<Cell> cells) {
  std::optional<WatchedSite> site = describe_native(method);
  if (!site) return;
  site->op = std::exchange(cells.front().op, Op::Quicken);
  keep(method, cells.data(), 0, *site);
}

Op quicken_watched(Thread& thread, const Slot* operands_end) {
  Method& method = thread.frame->method();
  Cell* cell = expand<Cell>(thread.frame->cell);
  Cell& slot = site_cell(method, cell);
  if (slot.word() == 0 || !slot.pointer<WatchedSite>()->is_settled) [[unlikely]] {
    const uint32_t bci = thread.frame->bci();
    if (const Op skip = skip_null_test(method, cell, bci, operands_end); skip != Op::Quicken) return skip;
    const Op op = quicken_at(thread, method, bci);
    watcher->quickened(method, bci);
    if (slot.word() == 0) return op;
  }
  const WatchedSite& site = *slot.pointer<WatchedSite>();
  if (!std::exchange(thread.compiled.has_stepped, false)) watcher->executing(thread, site, operands_end);
  return site.op;
}

bool quicken_ahead(Thread& thread, Method& method, uint32_t bci) {
  if (!method.is_interpreted() || !starts_instruction(method.code().bytecode, bci)) return false;
  if (method.entry == 0) prepare_method(method);
  if (settled_operation(method, bci) != Op::Quicken) return false;
  quicken_at(thread, method, bci);
  return settled_operation(method, bci) != Op::Quicken;
}

Op settled_operation(const Method& method, uint32_t bci) {
  Cell* cell = cells_of(method) + bci;
  const auto* site = site_cell(method, cell).pointer<WatchedSite>();
  return site != nullptr && site->is_settled ? site->op : cell->op;
}

const WatchedSite* step_at(Method& method, const Instruction& instruction, const Field* field) {
  Cell* cell = cells_of(method) + instruction.bci;
  if (site_cell(method, cell).word() == 0) {
    std::optional<WatchedSite> site = describe_instruction(method, instruction, field);
    if (!site) return nullptr;
    site->is_settled = false;
    keep(method, cell, instruction.bci, *site);
  }
  return site_cell(method, cell).pointer<WatchedSite>();
}

const WatchedSite* step_of_native(Method& method) {
  if (method.entry == 0) prepare_method(method);
  const auto* site = site_cell(method, cells_of(method)).pointer<WatchedSite>();
  return site != nullptr && site->action != Action::Copy ? site : nullptr;
}

bool is_inert(Method& method) {
  const classfile::Bytes bytecode = method.code().bytecode;
  for (uint32_t bci = 0; bci < bytecode.size(); bci += classfile::instruction_length(bytecode, bci)) {
    const Instruction instruction = classfile::decode(bytecode, bci);
    if (is_invoke(instruction.opcode) || names_field(instruction.opcode)) return false;
    if (describe_instruction(method, instruction, nullptr)) return false;
  }
  return true;
}

}  // namespace heddle::runtime
