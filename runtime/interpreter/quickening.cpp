#include "runtime/interpreter/quickening.hpp"

#include <algorithm>
#include <atomic>
#include <bit>

#include "runtime/classes/unit.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/interpreter/site.hpp"
#include "runtime/interpreter/tracer.hpp"
#include "runtime/interpreter/watching.hpp"

namespace heddle::runtime {
namespace {

using classfile::Instruction;
using classfile::Opcode;

/// Beyond `max_stack`: room for the appendix of a linked call, or for the 64 bits that any native call gives.
constexpr uint32_t kSpareSlots = 2;

Cell return_cell(const Method& method) {
  // A byte that only looks like `monitorenter` costs a little time, and nothing else.
  const auto may_lock = [](classfile::Bytes bytecode) {
    return std::find(bytecode.begin(), bytecode.end(), static_cast<uint8_t>(Opcode::Monitorenter)) != bytecode.end();
  };
  const auto type = static_cast<uint16_t>(method.result);
  if (method.is_synchronized() || (method.is_interpreted() && may_lock(method.code().bytecode))) {
    return {Op::ReturnUnlocking, type};
  }
  if (method.result == BasicType::Void) return {Op::Return, 0};
  if (method.result == BasicType::Boolean) return {Op::ReturnBoolean, 0};
  if (size_of(method.result) < sizeof(Slot)) return {Op::ReturnNarrowed, type};
  return {slot_count(method.result) == 2 ? Op::ReturnTwo : Op::ReturnOne, 0};
}

Instruction following(const Quickening& site) {
  return classfile::decode(site.method.code().bytecode, site.instruction.next_bci());
}

int32_t distance_to(const Quickening& site, uint32_t target) {
  return static_cast<int32_t>(target - site.instruction.bci);
}

bool is_narrow_load(const Instruction& instruction) {
  return is_local_load(instruction.opcode) && info(instruction.opcode).pushed_slots == 1 && !instruction.wide;
}

/// A `wide` instruction skips its first half, and its second is the ordinary form.
Op emit_wide(const Quickening& site, Op op) {
  const uint32_t half = site.instruction.length / 2;
  site.cell[half] = {op, site.instruction.index};
  if (op == Op::Iinc) site.cell[half + 1].word() = site.instruction.constant;
  return site.emit(Op::Skip, half);
}

Op quicken_local(const Quickening& site, Op implicit_form, Op explicit_form) {
  if (site.instruction.wide) return emit_wide(site, explicit_form);
  return site.emit(site.instruction.length == 1 ? implicit_form : explicit_form, site.instruction.index);
}

Op quicken_load(const Quickening& site) {
  const Instruction& load = site.instruction;
  if (info(load.opcode).pushed_slots == 2) return quicken_local(site, Op::LoadWide1, Op::LoadWide2);
  if (load.opcode == Opcode::Aload0) {
    const Field* field = own_field_at(site.method, load.next_bci());
    if (field != nullptr && size_of(field->type()) == sizeof(Slot) && field->offset <= UINT16_MAX) {
      return site.emit(Op::LoadThisField, field->offset);
    }
  }
  if (const Instruction next = following(site); !load.wide && is_narrow_load(next) && tracer == nullptr) {
    constexpr Op kByLength[] = {Op::LoadLoad2, Op::LoadLoad3, Op::LoadLoad4};
    return site.emit(kByLength[load.length + next.length - 2], load.index | next.index << 8);
  }
  return quicken_local(site, Op::Load1, Op::Load2);
}

Op quicken_increment(const Quickening& site) {
  const Instruction& increment = site.instruction;
  if (increment.wide) return emit_wide(site, Op::Iinc);
  if (const Instruction next = following(site);
      next.opcode == Opcode::Goto && next.target <= increment.bci && watcher == nullptr && tracer == nullptr) {
    return site.emit(Op::IincLoop, increment.index, increment.constant, distance_to(site, next.target));
  }
  return site.emit(Op::Iinc, increment.index, increment.constant);
}

Op quicken_constant(const Quickening& site) {
  const int32_t value = site.instruction.constant;
  switch (info(site.instruction.opcode).pushes.front()) {
    case 'J': return site.emit(Op::ConstLong1, value);
    case 'F': return site.emit(Op::ConstFloat1, std::bit_cast<uint32_t>(static_cast<float>(value)) >> 16);
    case 'D': return site.emit(Op::ConstDouble1, std::bit_cast<uint64_t>(static_cast<double>(value)) >> 48);
    default: return site.emit(Op::Const1, value);
  }
}

Op quicken_branch(const Quickening& site, Op op) { return site.emit(op, distance_to(site, site.instruction.target)); }

Op quicken_goto(const Quickening& site) {
  const int32_t distance = distance_to(site, site.instruction.target);
  return distance > 0 ? site.emit(Op::Skip, distance) : site.emit(Op::Loop, 0, distance);
}

Op quicken_switch(const Quickening& site) {
  const classfile::SwitchTable table(site.method.code().bytecode, site.instruction.bci);
  Cell* next = site.cell + 3;
  for (uint32_t i = 0; i < (table.is_dense() ? 1 : table.size()); i++) (next++)->word() = table.key(i);
  for (uint32_t i = 0; i < table.size(); i++) (next++)->word() = distance_to(site, table.target(i));
  return site.emit(table.is_dense() ? Op::TableSwitch : Op::LookupSwitch, 0, distance_to(site, table.default_target()),
                   table.size());
}

/// Where an instruction of a traced method has its operation, past the watcher's spare cells. Null in any other.
Cell* traced_cell(const Method& method, Cell* cell) {
  const bool is_traced = tracer != nullptr && method.is_interpreted() && tracer->follows(method);
  return is_traced ? cell + 2 * method.code().bytecode.size() : nullptr;
}

}  // namespace

void keep_operation(const Quickening& site, Op op) {
  Cell* traced = traced_cell(site.method, site.cell);
  std::atomic_ref((traced != nullptr ? traced : site.cell)->op).store(op, std::memory_order_release);
}

Op choose_operation(Quickening& site) {
  const Instruction& instruction = site.instruction;
  const classfile::OpcodeInfo& facts = info(instruction.opcode);
  if (is_local_load(instruction.opcode)) return quicken_load(site);
  if (is_local_store(instruction.opcode)) {
    return facts.popped_slots == 2 ? quicken_local(site, Op::StoreWide1, Op::StoreWide2)
                                   : quicken_local(site, Op::Store1, Op::Store2);
  }
  if (facts.operands == classfile::Operands::ImplicitConstant) return quicken_constant(site);
  if (facts.flow == classfile::Flow::Return) {
    const Cell cell = return_cell(site.method);
    return site.emit(cell.op, cell.small);
  }
  switch (instruction.opcode) {
// clang-format off
#define HEDDLE_PLAIN_CASE(name) case Opcode::name: return Op::name;
#define HEDDLE_BRANCH_CASE(name) case Opcode::name: return quicken_branch(site, Op::name);
    // clang-format on
    HEDDLE_PLAIN_OPS(HEDDLE_PLAIN_CASE)
    HEDDLE_BRANCH_OPS(HEDDLE_BRANCH_CASE)
#undef HEDDLE_PLAIN_CASE
#undef HEDDLE_BRANCH_CASE

    // Slots have no types, and null is zero, so instructions that move the same bits share an operation.
    case Opcode::AconstNull: return site.emit(Op::Const1, 0);
    case Opcode::Faload:
    case Opcode::Aaload: return Op::Iaload;
    case Opcode::Daload: return Op::Laload;
    case Opcode::Fastore: return Op::Iastore;
    case Opcode::Dastore: return Op::Lastore;
    case Opcode::Sastore: return Op::Castore;
    case Opcode::IfAcmpeq: return quicken_branch(site, Op::IfIcmpeq);
    case Opcode::IfAcmpne: return quicken_branch(site, Op::IfIcmpne);
    case Opcode::Ifnull: return quicken_branch(site, Op::Ifeq);
    case Opcode::Ifnonnull: return quicken_branch(site, Op::Ifne);

    case Opcode::Nop: return site.emit(Op::Skip, 1);
    case Opcode::Bipush: return site.emit(Op::Const2, 0, instruction.constant);
    case Opcode::Sipush: return site.emit(Op::Const3, 0, instruction.constant);
    case Opcode::Iinc: return quicken_increment(site);
    case Opcode::Goto:
    case Opcode::GotoW: return quicken_goto(site);
    case Opcode::Jsr:
    case Opcode::JsrW: return site.emit(Op::Jsr, 0, distance_to(site, instruction.target), instruction.next_bci());
    case Opcode::Ret: return site.emit(Op::Ret, instruction.index);
    case Opcode::Tableswitch:
    case Opcode::Lookupswitch: return quicken_switch(site);
    default: return quicken_linked(site);
  }
}

Op skip_null_test(const Method& method, Cell* cell, uint32_t bci, const Slot* operands_end) {
  const Opcode opcode{method.code().bytecode[bci]};
  if ((opcode != Opcode::Checkcast && opcode != Opcode::Instanceof) || operands_end[-1] != 0) return Op::Quicken;
  cell->small = info(opcode).length;
  return Op::Skip;
}

void prepare_method(Method& method) {
  const bool interpreted = method.is_interpreted();
  const size_t body_size = interpreted ? method.code().bytecode.size() : 2;
  const size_t spare = tracer != nullptr ? 2 * body_size : watcher != nullptr ? body_size : 0;
  const std::span<Cell> cells =
      method.holder->unit->arena().make_array<Cell>(method.is_synchronized() + body_size + spare);
  if (method.is_synchronized()) cells.front() = {Op::LockMethod, 0};
  if (!interpreted) {
    const std::span<Cell> body = cells.last(body_size + spare);
    body[0] = {Op::CallNative, static_cast<uint16_t>(slot_count(method.result))};
    body[1] = return_cell(method);
    if (watcher != nullptr) watch_native(method, body);
  }
  method.frame_extent = sizeof(Frame) + ((interpreted ? method.code().max_stack : 0) + kSpareSlots) * sizeof(Slot);
  uint32_t unprepared = 0;
  method.entry.compare_exchange_strong(unprepared, compress(cells.data()));
}

Op quicken(Thread& thread, const Slot* operands_end) {
  Method& method = thread.frame->method();
  if (Cell* traced = traced_cell(method, expand<Cell>(thread.frame->cell))) {
    tracer->executing(thread);
    if (const Op op = std::atomic_ref(traced->op).load(std::memory_order_acquire); op != Op::Quicken) return op;
  }
  if (watcher != nullptr) return quicken_watched(thread, operands_end);
  Quickening site{thread, method, classfile::decode(method.code().bytecode, thread.frame->bci()),
                  expand<Cell>(thread.frame->cell)};
  if (skip_null_test(method, site.cell, site.instruction.bci, operands_end) == Op::Skip) return Op::Skip;
  const Op op = choose_operation(site);
  if (site.may_keep) keep_operation(site, op);
  return op;
}

}  // namespace heddle::runtime
