#include "runtime/jit/ir/builder/ahead_of_time.hpp"

#include <algorithm>

#include "runtime/classes/linking.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/classfile/names.hpp"
#include "runtime/execution/exceptions.hpp"
#include "runtime/jit/ir/builder/dispatcher.hpp"

namespace heddle::runtime::jit {
namespace {

using classfile::Opcode;
using classfile::Tag;

constexpr size_t kMostPeeledInstructions = 120;
constexpr float kPassProbability = 0.999F;

Method* own_initialiser(const Class& type) {
  Method* initialiser = type.declared_method(classfile::kInitializerName, "()V");
  return initialiser != nullptr && initialiser->is_static() && !is_in_library(type) ? initialiser : nullptr;
}

void add_interfaces_with_defaults(const Class& type, std::vector<Method*>& found) {
  for (const Class* interface : type.interfaces) {
    add_interfaces_with_defaults(*interface, found);
    const auto has_body = [](const Method& method) { return !method.is_abstract() && !method.is_static(); };
    Method* initialiser = own_initialiser(*interface);
    if (initialiser != nullptr && std::ranges::any_of(interface->methods, has_body)) found.push_back(initialiser);
  }
}

bool extends(const Class& type, std::string_view name) {
  return type.name == name || (type.super != nullptr && extends(*type.super, name));
}

}  // namespace

bool is_in_library(const Class& type) { return type.loader->is_privileged(); }
bool is_throwable(const Class& type) { return extends(type, "java/lang/Throwable"); }

std::vector<Location> places_of(const State& state) {
  std::vector<Location> places;
  for (const State* level = &state; level != nullptr; level = level->caller) {
    places.push_back({compress(level->method), static_cast<uint32_t>(level->bci)});
  }
  return places;
}

std::vector<Method*> initialisers_of(Class& type) {
  Method* own = own_initialiser(type);
  return own != nullptr ? std::vector{own} : initialisers_of_supertypes(type);
}

std::vector<Method*> initialisers_of_supertypes(Class& type) {
  if (type.is_interface() || type.super == nullptr) return {};
  std::vector<Method*> found = initialisers_of(*type.super);
  add_interfaces_with_defaults(type, found);
  return found;
}

bool peels_first_round(const BytecodeFlow& flow, uint32_t header) {
  const auto blocks = flow.blocks().subspan(header, flow.blocks()[header].loop_end - header);
  size_t size = 0;
  bool uses_array = false;
  for (const BytecodeBlock& block : blocks) {
    if (&block != blocks.data() && block.loop_end != 0) return false;
    size += block.instructions.size();
    uses_array |= std::ranges::any_of(block.instructions, [](const classfile::Instruction& instruction) {
      return (instruction.opcode >= Opcode::Iaload && instruction.opcode <= Opcode::Saload) ||
             (instruction.opcode >= Opcode::Iastore && instruction.opcode <= Opcode::Sastore);
    });
  }
  return uses_array && size <= kMostPeeledInstructions;
}

void AheadOfTime::refuse(std::string reason) {
  throw Unsupported{std::move(reason), places_of(*parser_.state_before())};
}

void AheadOfTime::execute() {
  const bool links = attempt([&] {
    resolve_handlers();
    choose();
  });
  if (!links) refuse("it does not link: " + describe_throwable(take_exception(thread_)));
}

void AheadOfTime::resolve_handlers() {
  for (const classfile::ExceptionHandler& handler : parser_.method_.code().handlers) {
    if (handler.catch_type == 0 || !handler.covers(instruction_.bci)) continue;
    const Class& type = resolve_class(thread_, holder_, handler.catch_type);
    if (extends(type, "java/lang/VirtualMachineError") || extends(type, "java/lang/LinkageError")) {
      refuse(fmt::format("it catches {}, where the module would trap", external_name(type)));
    }
  }
}

void AheadOfTime::choose() {
  switch (instruction_.opcode) {
    case Opcode::Getstatic: return access_static(false);
    case Opcode::Putstatic: return access_static(true);
    case Opcode::Getfield:
    case Opcode::Putfield:
      refuse(fmt::format("it uses the field {} of an object", holder_.pool().member_ref(instruction_.index).name));
    case Opcode::Invokestatic:
    case Opcode::Invokespecial:
    case Opcode::Invokevirtual:
    case Opcode::Invokeinterface: return invoke();
    case Opcode::Invokedynamic: return concatenate();
    case Opcode::New: return new_object();
    case Opcode::Newarray:
    case Opcode::Anewarray:
    case Opcode::Multianewarray: return new_array();
    case Opcode::Monitorenter:
    case Opcode::Monitorexit: refuse("it uses a monitor");
    case Opcode::Jsr:
    case Opcode::JsrW:
      parser_.push(return_address(graph_, instruction_.next_bci()));
      return parser_.jump(instruction_.target);
    case Opcode::Ret: return return_from_subroutine();
    case Opcode::Checkcast:
    case Opcode::Instanceof: resolve_class(thread_, holder_, instruction_.index); break;
    case Opcode::Bastore: array_of(thread_, primitive_class(BasicType::Boolean)); break;
    case Opcode::Ldc:
    case Opcode::LdcW:
    case Opcode::Ldc2W:
      if (const Tag tag = holder_.pool().tag(instruction_.index);
          tag == Tag::Dynamic || tag == Tag::MethodHandle || tag == Tag::MethodType) {
        refuse("it loads a constant that needs java.lang.invoke");
      }
      break;
    default: break;
  }
  parser_.execute();
}

Class& AheadOfTime::library_class(std::string_view name) { return load_class(thread_, boot_loader(), name); }

void AheadOfTime::initialise(Class& type) {
  if (is_in_library(type)) return runtime::initialise(thread_, type);
  link(thread_, type);
  // Code runs only once the initialisation of its class has begun, and that of the superclasses with it.
  if (&type == &holder_) return;
  for (Method* initialiser : initialisers_of(type)) {
    Exits exits;
    parser_.result_descriptor_ = "V";
    parser_.call(graph_.metadata(*initialiser), {}, exits);
    code_.merge(exits);
  }
}

void AheadOfTime::access_static(bool writes) {
  const Field& field = resolve_field(thread_, holder_, instruction_.index);
  const auto name = [&] { return fmt::format("{}.{}", external_name(*field.holder), field.name); };
  if (!field.is_static()) refuse(name() + " is not static");
  if (writes && field.is_final() && field.holder != &holder_) refuse(name() + " is final");
  const bool is_plain_data = field.descriptor.size() == (field.descriptor.front() == '[' ? 2 : 1);
  // JDK 17 leaves `final` off two constants of Math.
  const bool is_fixed = field.is_final() || field.holder->name == "java/lang/Math";
  if (is_in_library(*field.holder) && (writes || !is_fixed || !is_plain_data)) {
    refuse(fmt::format("it uses {}, which is not a primitive constant", name()));
  }
  initialise(*field.holder);
  parser_.execute();
}

void AheadOfTime::new_object() {
  Class& type = resolve_class(thread_, holder_, instruction_.index);
  if (type.is_abstract() || !(is_throwable(type) || type.name == "java/lang/StringBuilder")) {
    refuse(fmt::format("it makes an object of {}", external_name(type)));
  }
  initialise(type);
  parser_.execute();
}

void AheadOfTime::new_array() {
  const bool is_multiple = instruction_.opcode == Opcode::Multianewarray;
  Class& named = instruction_.opcode == Opcode::Newarray
                     ? primitive_class(classfile::newarray_element_type(instruction_.constant))
                     : resolve_class(thread_, holder_, instruction_.index);
  if (!named.element().is_primitive()) refuse(fmt::format("it makes an array of {}", external_name(named.element())));
  const Class& type = is_multiple ? named : array_of(thread_, named);

  parser_.top_ -= is_multiple ? instruction_.constant : 1;
  const std::vector<Node*> lengths(parser_.slots_.begin() + parser_.top_, parser_.slots_.begin() + parser_.top_before_);
  for (Node* length : lengths) {
    const auto [passed, failed] = code_.fork(!code_.compare(Op::Less, length, code_.integer(0)), kPassProbability);
    code_.go_on(failed);
    if (failed != nullptr)
      parser_.throw_exception(parser_.allocate(library_class("java/lang/NegativeArraySizeException")));
    code_.go_on(passed);
  }
  // The lengths of the inner dimensions are further inputs.
  Node* array = graph_.make_node(Op::NewArray, Kind::Ref, lengths, graph_.metadata(type)->constant);
  array->facts = Facts::exactly(type);
  parser_.push(code_.add(array));
}

void AheadOfTime::return_from_subroutine() {
  const Node* address = parser_.slots_[instruction_.index];
  if (!is_return_address(address) || !address->is_constant()) refuse("its return address is not known");
  parser_.jump(static_cast<uint32_t>(address->constant));
}

}  // namespace heddle::runtime::jit
