// What class loaders ask of the VM: to define classes, and to find those that it knows.

#include <vector>

#include "runtime/classes/access.hpp"
#include "runtime/classes/linking.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classfile/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/natives.hpp"

namespace heddle::runtime {
namespace {

/// The flags of `ClassLoader.defineClass0`.
constexpr int32_t kNestmateClass = 1;
constexpr int32_t kHiddenClass = 2;
constexpr int32_t kStrongLoaderLink = 4;

constinit KnownField<int64_t> buffer_address{"java/nio/Buffer", "address"};

/// Empty for null.
std::string internal_name(Handle name) { return name ? slashed(to_modified_utf8(name.get())) : std::string(); }

std::vector<uint8_t> copy_region(Thread& thread, Handle bytes, int32_t offset, int32_t length) {
  Array* array = require_non_null(thread, bytes).array();
  if (length < 0) throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException");
  if (offset < 0 || offset > array->length - length) {
    throw_new(thread, "java/lang/ArrayIndexOutOfBoundsException", "Array region {}..{} out of bounds for length {}",
              offset, int64_t{offset} + length, array->length);
  }
  const uint8_t* start = array->data<uint8_t>() + offset;
  return {start, start + length};
}

Class* define(Thread& thread, Handle loader, Handle name_string, std::span<const uint8_t> bytes, Handle domain,
              Handle source_string) {
  const std::string name = internal_name(name_string);
  const std::string source = source_string ? to_utf8(source_string.get()) : "__JVM_DefineClass__";
  DefineRequest request;
  request.name = name;
  request.protection_domain = domain;
  request.source = source;
  return &define_class(thread, loader_of(thread, loader), bytes, request);
}

Class* define_from_array(Thread& thread, Handle loader, Handle name, Handle bytes, int32_t offset, int32_t length,
                         Handle domain, Handle source) {
  return define(thread, loader, name, copy_region(thread, bytes, offset, length), domain, source);
}

/// The library has checked that the buffer is direct and holds the range.
Class* define_from_buffer(Thread& thread, Handle loader, Handle name, Handle buffer, int32_t offset, int32_t length,
                          Handle domain, Handle source) {
  const auto* start = reinterpret_cast<const uint8_t*>(buffer_address.get(buffer)) + offset;
  return define(thread, loader, name, {start, static_cast<size_t>(length)}, domain, source);
}

Class* define_unsafely(Thread& thread, Handle /*unsafe*/, Handle name, Handle bytes, int32_t offset, int32_t length,
                       Handle loader, Handle domain) {
  return define_from_array(thread, loader, name, bytes, offset, length, domain, nullptr);
}

Class* define_for_lookup(Thread& thread, Handle /*loader*/, Class& lookup, Handle name_string, Handle byte_array,
                         int32_t offset, int32_t length, Handle domain, bool should_initialise, int32_t flags,
                         Handle class_data) {
  const std::vector<uint8_t> bytes = copy_region(thread, byte_array, offset, length);
  const std::string name = internal_name(name_string);
  const std::string source = external_name(lookup);
  DefineRequest request;
  request.name = name;
  request.protection_domain = domain;
  request.source = source;
  request.hidden = (flags & kHiddenClass) != 0;
  request.strong = (flags & kStrongLoaderLink) != 0;
  request.nest_host = (flags & kNestmateClass) != 0 ? &nest_host_of(thread, lookup) : nullptr;
  request.class_data = class_data;
  Class& type = define_class(thread, *lookup.loader, bytes, request);
  const Local keep_alive(thread, type.mirror().get());
  if ((!request.hidden || request.nest_host != nullptr) && type.package != lookup.package) {
    throw_new(thread, "java/lang/IllegalArgumentException", "Lookup class and defined class are in different packages");
  }
  if (should_initialise) {
    initialise(thread, type);
  } else {
    link(thread, type);
  }
  return &type;
}

Class* find_boot_class(Thread& thread, Handle name_string) {
  const std::string name = internal_name(name_string);
  return classfile::is_class_name(name) ? try_load_class(thread, boot_loader(), name) : nullptr;
}

Class* find_loaded_class(Thread& thread, Handle loader, Handle name_string) {
  const std::string name = internal_name(name_string);
  return loader_of(thread, loader).find(name);
}

Array* boot_package_names(Thread& thread) {
  std::vector<Package*> packages = boot_loader().packages();
  std::erase_if(packages, [](const Package* package) { return package->boot_source.empty() || package->name.empty(); });
  return make_array(thread, string_class.get(thread), packages.size(),
                    [&](size_t i) { return new_string(thread, packages[i]->name); });
}

Object* boot_package_location(Thread& thread, Handle name) {
  const Package* package = boot_loader().find_package(to_modified_utf8(require_non_null(thread, name).get()));
  if (package == nullptr || package->boot_source.empty()) return nullptr;
  const std::string_view location = package->module->location;
  return new_string(thread, location.empty() ? package->boot_source : location);
}

}  // namespace

void add_loader_natives() {
  add_natives("java/lang/ClassLoader", {
                                           nothing("registerNatives"),
                                           native<define_for_lookup>("defineClass0"),
                                           native<define_from_array>("defineClass1"),
                                           native<define_from_buffer>("defineClass2"),
                                           native<find_boot_class>("findBootstrapClass"),
                                           native<find_loaded_class>("findLoadedClass0"),
                                       });
  add_natives("jdk/internal/misc/Unsafe", {native<define_unsafely>("defineClass0")});
  add_natives("jdk/internal/loader/BootLoader", {
                                                    native<boot_package_names>("getSystemPackageNames"),
                                                    native<boot_package_location>("getSystemPackageLocation"),
                                                });
}

}  // namespace heddle::runtime
