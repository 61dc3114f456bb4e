#include "runtime/jit/wasm/linkage.hpp"

#include <algorithm>
#include <cctype>

#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/execution/values.hpp"
#include "runtime/jit/wasm/assembler.hpp"
#include "runtime/jit/wasm/support.hpp"

namespace heddle::runtime::jit::wasm {
namespace {

constexpr size_t kPageSize = 65536;
/// One short of 4 GB, so that the end has an address.
constexpr size_t kMostPages = 65535;
constexpr size_t kRootStackSize = 1 << 20;

constexpr size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

/// The position of `item`, which is added if it is new.
template <typename T>
size_t intern_in(std::vector<T>& items, T item) {
  const size_t position = std::ranges::find(items, item) - items.begin();
  if (position == items.size()) items.push_back(item);
  return position;
}

}  // namespace

std::string_view type_name(Kind kind) {
  return kind == Kind::Float ? "f32" : kind == Kind::Double ? "f64" : bits_type_name(kind);
}
std::string_view bits_type_name(Kind kind) { return is_wide(kind) ? "i64" : "i32"; }

Linkage::Linkage(Thread& thread) : data_(Array::kDataOffset, '\0') {
  for (const auto& [routine, name] : {std::pair{Routine::MakeNullPointer, "java/lang/NullPointerException"},
                                      {Routine::MakeDivision, "java/lang/ArithmeticException"},
                                      {Routine::MakeIndex, "java/lang/ArrayIndexOutOfBoundsException"},
                                      {Routine::MakeCast, "java/lang/ClassCastException"},
                                      {Routine::MakeArrayStore, "java/lang/ArrayStoreException"}}) {
    exceptions_[routine] = add_object(load_class(thread, boot_loader(), name), 0, {});
  }
}

std::string Linkage::name_of(const Member& member) {
  std::string& name = names_[&member];
  if (name.empty()) {
    name = fmt::format("{}.{}", member.holder->name, member.name);
    std::ranges::replace_if(
        name, [](unsigned char letter) { return letter > '~' || (std::isalnum(letter) == 0 && letter != '.'); }, '_');
    name = fmt::format("${}#{}", name, names_.size());
  }
  return name;
}

std::string Linkage::variable(const Field& field) {
  intern_in(fields_, &field);
  return name_of(field);
}

uint32_t Linkage::number_of(const Class& type) {
  if (type.is_primitive()) return kElementTypes.find(static_cast<char>(type.basic_type));
  const auto known = std::ranges::find(numbers_, &type, [](const auto& entry) { return entry.first; });
  if (known != numbers_.end()) return known->second;
  const uint32_t number =
      type.element().is_primitive() ? number_of(*type.component) + kDimension : kFirstOtherClass + numbers_.size();
  return numbers_.emplace_back(&type, number).second;
}

std::string Linkage::subtype_test(const Class& type) {
  return fmt::format("$is_subtype#{}", intern_in(tested_, &type));
}

uint32_t Linkage::add_object(const Class& type, int32_t length, std::string_view contents) {
  const size_t address = data_.size();
  const std::array<uint32_t, 4> header{0, number_of(type), 0, static_cast<uint32_t>(length)};
  data_.append(reinterpret_cast<const char*>(header.data()), sizeof header).append(contents);
  data_.resize(round_up(data_.size(), sizeof header));
  return address;
}

uint32_t Linkage::address_of(Object* object) {
  if (object == nullptr) return 0;
  uint32_t& address = addresses_[object];
  if (address != 0) return address;
  const Class& type = class_of(object);
  if (type.component == nullptr) return address = add_object(type, 0, {});
  auto& array = *static_cast<Array*>(object);
  const size_t size = size_t{size_of(type.component->basic_type)} * array.length;
  return address = add_object(type, array.length, {array.data<char>(), size});
}

uint32_t Linkage::exception_of(Routine routine) { return exceptions_.at(routine); }

std::string Linkage::definitions() {
  std::string text;
  std::string marks;
  for (const Field* field : fields_) {
    const Kind kind = kind_of(field->type());
    uint64_t bits = read_value(field->holder->mirror().get(), field->offset, field->type());
    if (kind == Kind::Ref) {
      bits = address_of(from_bits<Object*>(bits));
      marks += fmt::format("\n  (call $mark (global.get {}))", name_of(*field));
    }
    text += fmt::format("(global {0} (mut {1}) ({1}.const {2}))\n", name_of(*field), bits_type_name(kind),
                        is_wide(kind) ? static_cast<int64_t>(bits) : static_cast<int32_t>(bits));
  }
  if (!marks.empty()) text += fmt::format("(func $mark_statics{})\n", marks);

  for (const Class* wanted : tested_) {
    text += fmt::format("(func {} (param $class i32) (result i32)\n  (i32.const 0)", subtype_test(*wanted));
    for (const auto& [type, number] : numbers_) {
      if (type->is_subtype_of(*wanted))
        text += fmt::format("\n  (i32.or (i32.eq (local.get $class) (i32.const {})))", number);
    }
    text += ")\n";
  }

  const size_t heap_start = round_up(data_.size() + kRootStackSize, kPageSize);
  for (const auto& [name, address] : {std::pair<const char*, size_t>{"$roots_start", data_.size()},
                                      {"$heap_start", heap_start},
                                      {"$null_pointer", exception_of(Routine::MakeNullPointer)},
                                      {"$bad_index", exception_of(Routine::MakeIndex)},
                                      {"$bad_store", exception_of(Routine::MakeArrayStore)}}) {
    text += fmt::format("(global {} i32 (i32.const {}))\n", name, address);
  }
  return fmt::format("{}(memory (export \"memory\") {} {})\n(data (i32.const 0) {})\n", text, heap_start / kPageSize,
                     kMostPages, quoted(data_));
}

}  // namespace heddle::runtime::jit::wasm
