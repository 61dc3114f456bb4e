// The messages of JEP 358: what an instruction could not do, and which expression was null.

#include <string>

#include "runtime/classes/names.hpp"
#include "runtime/classfile/attributes.hpp"
#include "runtime/classfile/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/stack_trace.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/natives.hpp"
#include "runtime/jdk/reflection/operand_sources.hpp"

namespace heddle::runtime {
namespace {

using classfile::ConstantPool;
using classfile::Instruction;
using classfile::Opcode;

constinit KnownField<Object*> throwable_backtrace{"java/lang/Throwable", "backtrace"};

constexpr std::string_view kLangPackage = "java.lang.";

std::string class_text(const ConstantPool& pool, uint16_t index) {
  std::string name = dotted(pool.class_name(index));
  return name == "java.lang.Object" || name == "java.lang.String" ? name.substr(kLangPackage.size()) : name;
}

std::string method_text(const ConstantPool& pool, uint16_t index) {
  const classfile::MemberRef method = pool.member_ref(index);
  std::string parameters;
  for (const std::string_view descriptor : classfile::parameters(method.descriptor)) {
    const std::string name = source_name(descriptor);
    // By prefix, so that StringBuilder is shortened too, as in HotSpot.
    const bool shorten = name.starts_with("java.lang.Object") || name.starts_with("java.lang.String");
    if (!parameters.empty()) parameters += ", ";
    parameters += name.substr(shorten ? kLangPackage.size() : 0);
  }
  return fmt::format("{}.{}({})", class_text(pool, method.class_index), method.name, parameters);
}

bool is_method_call(Opcode opcode) { return classfile::is_invoke(opcode) && opcode != Opcode::Invokedynamic; }

struct Failure {
  std::string action;
  /// Of the null operand, in slots from the top of the stack.
  int depth;
};

/// Empty if the instruction cannot meet a null, in which case the program made the exception itself.
std::optional<Failure> failure_of(const ConstantPool& pool, const Instruction& instruction) {
  // In the order of the opcodes that load and store them.
  constexpr std::string_view kElements[] = {"int",    "long",         "float", "double",
                                            "object", "byte/boolean", "char",  "short"};
  const Opcode opcode = instruction.opcode;
  const auto element = [&](Opcode first) { return kElements[static_cast<int>(opcode) - static_cast<int>(first)]; };
  if (opcode >= Opcode::Iaload && opcode <= Opcode::Saload) {
    return Failure{fmt::format("load from {} array", element(Opcode::Iaload)), 1};
  }
  if (opcode >= Opcode::Iastore && opcode <= Opcode::Sastore) {
    return Failure{fmt::format("store to {} array", element(Opcode::Iastore)), info(opcode).popped_slots - 1};
  }
  switch (opcode) {
    case Opcode::Arraylength: return Failure{"read the array length", 0};
    case Opcode::Athrow: return Failure{"throw exception", 0};
    case Opcode::Monitorenter: return Failure{"enter synchronized block", 0};
    case Opcode::Monitorexit: return Failure{"exit synchronized block", 0};
    case Opcode::Getfield: return Failure{fmt::format("read field \"{}\"", pool.member_ref(instruction.index).name), 0};
    case Opcode::Putfield: {
      const classfile::MemberRef field = pool.member_ref(instruction.index);
      return Failure{fmt::format("assign field \"{}\"", field.name),
                     classfile::slot_count(value_type(field.descriptor))};
    }
    case Opcode::Invokevirtual:
    case Opcode::Invokespecial:
    case Opcode::Invokeinterface: {
      const classfile::MemberRef method = pool.member_ref(instruction.index);
      if (method.name == classfile::kConstructorName) return std::nullopt;
      return Failure{fmt::format("invoke \"{}\"", method_text(pool, instruction.index)),
                     classfile::parameter_slots(method.descriptor)};
    }
    default: return std::nullopt;
  }
}

/// Rebuilds the source text of operands. An empty text stands for one that cannot be told.
class Expressions {
 public:
  Expressions(const Method& method, uint32_t bci)
      : method_(method), pool_(method.holder->pool()), sources_(pool_, method.code(), bci) {}

  /// The clause that blames an operand of the instruction at `bci`, or nothing.
  std::string blame(uint32_t bci, int depth) const {
    const std::string text = operand(bci, depth, kMaxSteps);
    if (text.empty()) return {};
    const bool is_result = is_method_call(sources_.source(bci, depth)->opcode);
    return fmt::format(" because {}\"{}\" is null", is_result ? "the return value of " : "", text);
  }

 private:
  /// How many fields and elements an expression goes through before it is cut short.
  static constexpr int kMaxSteps = 5;

  std::string operand(uint32_t bci, int depth, int steps) const {
    const std::optional<Instruction> source = steps > 0 ? sources_.source(bci, depth) : std::nullopt;
    if (!source) return {};
    const Opcode opcode = source->opcode;
    const std::string_view pushes = info(opcode).pushes;
    if (classfile::is_local_load(opcode) && (pushes == "I" || pushes == "A")) {
      return local(source->bci, source->index, !sources_.was_stored(bci, source->index));
    }
    if ((opcode >= Opcode::IconstM1 && opcode <= Opcode::Iconst5) || opcode == Opcode::Bipush ||
        opcode == Opcode::Sipush) {
      return std::to_string(source->constant);
    }
    if (is_method_call(opcode)) return method_text(pool_, source->index);
    switch (opcode) {
      case Opcode::AconstNull: return "null";
      case Opcode::Iaload:
      case Opcode::Aaload: {
        const std::string array = operand(source->bci, 1, steps - 1);
        const std::string index = operand(source->bci, 0, steps);
        return fmt::format("{}[{}]", array.empty() ? "<array>" : array, index.empty() ? "..." : index);
      }
      case Opcode::Getstatic: {
        const classfile::MemberRef field = pool_.member_ref(source->index);
        return fmt::format("{}.{}", class_text(pool_, field.class_index), field.name);
      }
      case Opcode::Getfield: {
        const std::string object = operand(source->bci, 0, steps - 1);
        return fmt::format("{}{}{}", object, object.empty() ? "" : ".", pool_.member_ref(source->index).name);
      }
      default: return {};
    }
  }

  std::string local(uint32_t bci, int slot, bool holds_argument) const {
    for (const classfile::LocalVariable& variable : classfile::local_variables(pool_, method_.code())) {
      if (variable.slot == slot && bci >= variable.start_bci && bci <= uint32_t{variable.start_bci} + variable.length) {
        return std::string(variable.name);
      }
    }
    if (holds_argument) {
      int next_slot = method_.is_static() ? 0 : 1;
      if (slot < next_slot) return "this";
      int number = 0;
      for (const std::string_view parameter : classfile::parameters(method_.descriptor)) {
        number++;
        next_slot += classfile::slot_count(value_type(parameter));
        if (slot < next_slot) return fmt::format("<parameter{}>", number);
      }
    }
    return fmt::format("<local{}>", slot);
  }

  const Method& method_;
  const ConstantPool& pool_;
  OperandSources sources_;
};

Object* extended_message(Thread& thread, Handle exception) {
  Object* backtrace = throwable_backtrace.get(exception);
  if (!vm_options().helpful_null_pointer_messages || backtrace == nullptr || top_frame_was_hidden(backtrace))
    return nullptr;
  const std::vector<Location> places = read_backtrace(backtrace);
  if (places.empty() || !places.front().method().is_interpreted()) return nullptr;
  const Method& method = places.front().method();
  const uint32_t bci = places.front().bci;
  const auto failure = failure_of(method.holder->pool(), classfile::decode(method.code().bytecode, bci));
  if (!failure) return nullptr;
  return new_string(thread, "Cannot " + failure->action + Expressions(method, bci).blame(bci, failure->depth));
}

}  // namespace

void add_null_pointer_natives() {
  add_natives("java/lang/NullPointerException", {native<extended_message>("getExtendedNPEMessage")});
}

}  // namespace heddle::runtime
