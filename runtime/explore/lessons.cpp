#include "runtime/explore/lessons.hpp"

#include "runtime/classes/unit.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/classfile/opcodes.hpp"
#include "runtime/jit/ir/history.hpp"

namespace heddle::runtime {
namespace {

using classfile::Opcode;

constexpr uint32_t kPastEveryBci = 1 << 16;
constexpr uint32_t kMostCompilations = 8;

classfile::Instruction instruction_at(const Method& method, uint32_t bci) {
  return classfile::decode(method.code().bytecode, bci);
}

/// Many hidden classes have the same name.
uint32_t lesson_key(const Method& method, uint32_t bci) {
  return site_key(method, bci) + (method.holder->is_hidden ? method.holder->word() << 8 : 0);
}

/// Whether it is a call such as `System.setProperty` or `Locale.setDefault`.
bool configures_library(const Method& method, uint32_t bci) {
  const classfile::Instruction instruction = instruction_at(method, bci);
  if (instruction.opcode != Opcode::Invokestatic || is_library(*method.holder)) return false;
  const classfile::ConstantPool& pool = method.holder->pool();
  const classfile::MemberRef callee = pool.member_ref(instruction.index);
  const std::string_view holder = pool.class_name(callee.class_index);
  return holder.starts_with("java/") && holder != "java/util/Arrays" && holder != "java/lang/Thread" &&
         (callee.name.starts_with("set") || callee.name == "clearProperty" || callee.name == "getProperties");
}

/// The program's own bootstrap methods are part of it, and must not run before it.
bool is_linked_by_library_alone(const Method& method, uint32_t bci) {
  const classfile::Instruction instruction = instruction_at(method, bci);
  const classfile::ConstantPool& pool = method.holder->pool();
  if (instruction.opcode != Opcode::Invokedynamic) return pool.tag(instruction.index) != classfile::Tag::Dynamic;
  const uint16_t handle =
      bootstrap_method(*method.holder->file, pool.dynamic(instruction.index).bootstrap_index).method_handle;
  return pool.class_name(pool.member_ref(pool.method_handle(handle).member_index).class_index)
      .starts_with("java/lang/");
}

}  // namespace

void Lessons::note(const Chore& chore) {
  NotedChore noted{static_cast<Preparation::Kind>(chore.kind), 0, chore.bci, 0, {}};
  if (chore_count_ == chores_.size() || chore.class_name.size() >= noted.class_name.size()) return;
  if (chore.kind == Chore::Kind::Initialise && has_configured_library_ && is_library(*chore.type)) return;
  if (chore.kind == Chore::Kind::Link) {
    if (!is_linked_by_library_alone(*chore.method, chore.bci)) return;
    noted.method = static_cast<uint32_t>(chore.method->index());
  }
  chore.class_name.copy(noted.class_name.data(), chore.class_name.size());
  const uint64_t position = uint64_t{noted.method} << 32 | noted.bci << 2 | static_cast<unsigned>(chore.kind);
  noted.key = static_cast<uint32_t>(digest_of(chore.class_name, threading::Random(position).next()) >> 16);
  if (!banned_.contains(noted.key)) chores_[chore_count_++] = noted;
}

void Lessons::note(Method& method, uint32_t bci) {
  const uint32_t key = lesson_key(method, bci);
  if (tried_.contains(key)) return;
  has_configured_library_ |= configures_library(method, bci);
  if (instruction_count_ == instructions_.size()) return;
  instructions_[instruction_count_++] = {method.holder->word(), static_cast<uint32_t>(method.index()), bci, key};
}

void Lessons::note_compiled(Method& method) {
  if (compiled_count_ == compiled_.size()) return;
  const uint32_t mark = kPastEveryBci + std::min(history_of(method).compilations.load(), kMostCompilations);
  compiled_[compiled_count_++] = {method.holder->word(), static_cast<uint32_t>(method.index()), mark,
                                  lesson_key(method, mark)};
}

void Lessons::do_chores(const std::function<void(const Preparation&)>& prepare) {
  for (const NotedChore& chore : std::span(chores_.data(), chore_count_)) {
    current_key_ = chore.key;
    if (!banned_.contains(chore.key)) prepare({chore.kind, chore.class_name.data(), chore.method, chore.bci});
  }
  // One that is noted again was not saved by doing it ahead.
  for (const NotedChore& chore : std::span(chores_.data(), std::exchange(chore_count_, 0))) banned_.add(chore.key);
}

void Lessons::do_unless_banned(const Preparation& preparation, const std::function<void(const Preparation&)>& prepare) {
  current_key_ = static_cast<uint32_t>(digest_of(preparation.name));
  if (!banned_.contains(current_key_)) prepare(preparation);
}

Method* Lessons::find(const NotedInstruction& noted, Class*& type) {
  if (type == nullptr || type->word() != noted.class_word) {
    type = is_loaded_class(noted.class_word) ? expand<Class>(noted.class_word) : nullptr;
  }
  if (type == nullptr || noted.method >= type->methods.size() || type->state == ClassState::Loaded) return nullptr;
  Method& method = type->methods[noted.method];
  return lesson_key(method, noted.bci) == noted.key ? &method : nullptr;
}

bool Lessons::quicken(const std::function<bool(Method&, uint32_t bci)>& quicken) {
  bool has_changed = false;
  Class* type = nullptr;
  for (const NotedInstruction& noted : std::span(instructions_.data(), std::exchange(instruction_count_, 0))) {
    Method* method = find(noted, type);
    if (method == nullptr) continue;
    tried_.add(noted.key);
    has_changed |= quicken(*method, noted.bci);
  }
  return has_changed;
}

bool Lessons::compile(const std::function<void(Method&)>& compile) {
  bool has_changed = false;
  Class* type = nullptr;
  for (const NotedInstruction& noted : std::span(compiled_.data(), std::exchange(compiled_count_, 0))) {
    Method* method = find(noted, type);
    if (method == nullptr || !tried_.add(noted.key)) continue;
    compile(*method);
    has_changed = true;
  }
  return has_changed;
}

}  // namespace heddle::runtime
