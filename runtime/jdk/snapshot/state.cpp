// Metadata and the JDK's module image come back at the addresses that they had, so pointers into them stay good. The
// VM's own library does not, and the few pointers into it are listed and adjusted. Objects are copied into the heap.

#include "runtime/jdk/snapshot/state.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <stdexcept>

#include "gc/image.hpp"
#include "gc/low_memory.hpp"
#include "runtime/classes/class.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classes/unit.hpp"
#include "runtime/execution/mirrors.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/jni/binding.hpp"
#include "runtime/jdk/snapshot/file.hpp"

// The linker defines these.
// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" [[gnu::visibility("hidden")]] std::byte __ehdr_start[], __start_heddle_saved[], __stop_heddle_saved[];
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

namespace heddle::runtime::snapshot {
namespace {

HEDDLE_SAVED uintptr_t saved_library_address = 0;

std::span<std::byte> globals() { return {__start_heddle_saved, __stop_heddle_saved}; }

/// In the same order before a save and after the restore.
std::vector<Ref*> unit_roots() {
  struct Lister final : gc::RootVisitor {
    std::vector<Ref*> found;
    void visit(std::span<Ref> roots) override {
      for (Ref& root : roots) {
        if (root) found.push_back(&root);
      }
    }
    void keep(gc::RootGroup& /*group*/) override {}
  } lister;
  for (Unit* unit : all_units()) unit->visit_roots(lister);
  return std::move(lister.found);
}

/// Where metadata points into the VM's library: a unit and an arena start with their virtual functions.
std::vector<uint32_t> list_code_pointers() {
  std::vector<uint32_t> places;
  for (Unit* unit : all_units()) {
    places.push_back(compress(unit));
    for (const Arena& arena : unit->arenas()) places.push_back(compress(&arena));
  }
  return places;
}

/// Whether it is the address of memory that this process has, and that another would not.
bool points_outside(uint64_t word) {
  constexpr uint64_t kLowestRandomAddress = uint64_t{1} << 40;
  unsigned char is_resident = 0;
  return word >= kLowestRandomAddress &&
         mincore(reinterpret_cast<void*>(word & ~(gc::kPageSize - 1)), 1, &is_resident) == 0 && (is_resident & 1) != 0;
}

void refuse_pointers_in(Object* object, const Class& type, bool statics) {
  for (const Field& field : type.fields) {
    if (field.is_static() == statics && field.type() == BasicType::Long &&
        points_outside(object->field<uint64_t>(field.offset))) {
      throw std::runtime_error(fmt::format("{}.{} holds a native address", external_name(type), field.name));
    }
  }
}

/// A JDK that keeps more native state than we know of must not crash the next run.
void refuse_native_state(Object* object) {
  if (!is_loaded_class(object->shape_word)) return;  // A unit's token.
  for (const Class* type = &class_of(object); type != nullptr; type = type->super)
    refuse_pointers_in(object, *type, false);
  if (object->shape().kind == gc::ShapeKind::Extended) refuse_pointers_in(object, mirrored_class(object), true);
}

void install(const File& file) {
  map_class_metadata(file.descriptor(), file.offset_of(Part::Metadata), file.get<std::byte>(Part::Metadata).size());
  std::ranges::copy(file.get<std::byte>(Part::Globals), globals().begin());
  for (const uint32_t place : file.get<uint32_t>(Part::CodePointers)) {
    *expand<uintptr_t>(place) += library_address() - saved_library_address;
  }
  const std::vector<Ref> objects = gc::load_image(file.get<uint32_t>(Part::Objects), *vm.heap);
  auto next = objects.begin();
  for (Ref* root : unit_roots()) *root = *next++;
  for (; next != objects.end(); ++next) intern(next->get());
}

}  // namespace

uintptr_t library_address() { return reinterpret_cast<uintptr_t>(__ehdr_start); }

void save_state(const std::string& key, const gc::ReferenceLayout& references) {
  if (vm.heap->statistics().collections != 0) throw std::runtime_error("the heap was collected while booting");
  std::vector<Ref> roots;
  for (const Ref* root : unit_roots()) roots.push_back(*root);
  std::ranges::copy(interned_strings(), std::back_inserter(roots));
  const std::vector<uint32_t> objects = gc::save_image(roots, references, refuse_native_state);
  const std::vector<uint32_t> code_pointers = list_code_pointers();
  for (const Class* type : all_classes()) std::ranges::for_each(type->methods, jni::erase_binding);

  saved_library_address = library_address();
  write_file(key,
             {globals(), std::as_bytes(std::span(code_pointers)), std::as_bytes(std::span(objects)), class_metadata()});
}

void restore_state(const std::string& key) {
  const File file(key);
  try {
    install(file);
  } catch (const std::runtime_error& error) {
    fatal(error.what());
  }
}

}  // namespace heddle::runtime::snapshot
