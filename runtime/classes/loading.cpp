#include "runtime/classes/loading.hpp"

#include <cstdio>
#include <mutex>

#include "runtime/classes/boot_sources.hpp"
#include "runtime/classes/derivation.hpp"
#include "runtime/classes/host.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/classes/sources/source_error.hpp"
#include "runtime/classes/watcher.hpp"
#include "runtime/classfile/names.hpp"

namespace heddle::runtime {
namespace {

const LoadingConfig* config = nullptr;

void note_loaded(Class& type, std::string_view source_prefix, std::string_view source) {
  type.unit->add_class(type);
  if (!config->log) return;
  fmt::print("[class,load] {} source: {}{}\n", external_name(type), source_prefix, source);
  std::fflush(stdout);
}

/// Enters `type` in `loader`, and returns the class that then stands under its name.
Class& record(Mutator& self, Loader& loader, Class& type) {
  if (Class* recorded = loader.record(type)) return *recorded;
  throw_new(self, "java/lang/LinkageError",
            "loader constraint violation: loader {} wants to load {} {}. A different class with the same name was "
            "previously loaded by another loader that must agree with it.",
            loader.description(), type.is_interface() ? "interface" : "class", external_name(type));
}

/// Takes no lock: threads that race derive a class each, and all use the first to be recorded.
Class* load_boot_class(Mutator& self, std::string_view name) {
  std::optional<BootClassFile> file;
  std::string failure;
  try {
    file = find_boot_class_file(name);
  } catch (const SourceError& error) {
    failure = error.what();
  }
  if (!failure.empty()) throw_new(self, "java/lang/NoClassDefFoundError", "{} ({})", name, failure);
  if (!file) return nullptr;

  Loader& loader = boot_loader();
  DefineRequest request;
  request.name = name;
  Class& type =
      derive_class(self, loader, loader, file->bytes, file->from_image && !config->verify_boot_classes, request);
  Class& recorded = record(self, loader, type);
  if (&recorded != &type) return &recorded;
  note_loaded(type, file->from_image ? "jrt:/" : "", file->source);
  const std::lock_guard guard(dictionary_lock);
  if (type.package->boot_source.empty()) type.package->boot_source = file->source;
  return &type;
}

Class* try_load_array(Mutator& self, Loader& loader, std::string_view name) {
  if (!classfile::is_field_descriptor(name)) return nullptr;
  const std::string_view component = name.substr(1);
  Class* type = value_type(component) == BasicType::Object
                    ? try_load_class(self, loader, classfile::class_name_of(component))
                    : &primitive_class(value_type(component));
  return type == nullptr ? nullptr : &array_of(self, *type);
}

/// A dropped class holds far more metadata than heap, so the heap alone would ask for a collection too late. Collects
/// whenever metadata has grown by half, and by a minimum, since the last time.
void relieve_metadata(Mutator& self) {
  constexpr size_t kLeastGrowth = size_t{32} << 20;
  static constinit std::atomic<size_t> limit = kLeastGrowth;
  size_t seen = limit;
  if (metadata_in_use() < seen || !limit.compare_exchange_strong(seen, SIZE_MAX)) return;
  collect_garbage(self);
  const size_t kept = metadata_in_use();
  limit = kept + std::max(kLeastGrowth, kept / 2);
}

Class& define_hidden_class(Mutator& self, Loader& loader, std::span<const uint8_t> bytes,
                           const DefineRequest& request) {
  Unit* unit = &loader;
  const Local token(self, request.strong ? nullptr : new_plain_object(self));
  if (token) {
    unit = new Unit(false);
    unit->make_token(token.get());
    unit->depend_on(loader);
    if (request.nest_host != nullptr) unit->depend_on(*request.nest_host->unit);
  } else if (request.nest_host != nullptr) {
    loader.depend_on(*request.nest_host->unit);
  }
  return derive_class(self, loader, *unit, unit->arena().copy(bytes), false, request);
}

Class& define_named_class(Mutator& self, Loader& loader, std::span<const uint8_t> bytes, const DefineRequest& request) {
  Class& type = derive_class(self, loader, loader, loader.arena().copy(bytes), false, request);
  if (const Class& recorded = record(self, loader, type); &recorded != &type) {
    throw_new(self, "java/lang/LinkageError", "loader {} attempted duplicate {} definition for {}. ({})",
              loader.description(), kind_of(type), external_name(type), describe_origin(recorded));
  }
  return type;
}

}  // namespace

void configure_loading(LoadingConfig new_config) {
  config = new LoadingConfig(std::move(new_config));
  open_boot_sources(*config);
}

const LoadingConfig& loading_config() { return *config; }

Class* try_load_class(Mutator& self, Loader& loader, std::string_view name) {
  if (name.starts_with('[')) return try_load_array(self, loader, name);
  if (Class* known = loader.find(name)) return known;
  if (loader.is_boot()) return classfile::is_class_name(name) ? load_boot_class(self, name) : nullptr;
  Class* recorded = nullptr;
  const auto work = [&] {
    Class* type = call_load_class(self, loader, name);
    if (type != nullptr && type->name == name && !type->is_primitive()) recorded = &record(self, loader, *type);
  };
  watcher != nullptr ? watcher->load(self, loader, name, work) : work();
  return recorded;
}

Class& load_class(Mutator& self, Loader& loader, std::string_view name) {
  Class* type = nullptr;
  if (!attempt([&] { type = try_load_class(self, loader, name); }) &&
      !pending_is(self, "java/lang/ClassNotFoundException")) {
    throw JavaException{};
  }
  if (type != nullptr) return *type;
  const Local cause(self, take_exception(self));
  throw_object(self, new_throwable(self, "java/lang/NoClassDefFoundError", name, cause));
}

Class& load_type(Mutator& self, Loader& loader, std::string_view descriptor) {
  const BasicType type = value_type(descriptor);
  return type == BasicType::Object ? load_class(self, loader, classfile::class_name_of(descriptor))
                                   : primitive_class(type);
}

Class& define_class(Mutator& self, Loader& loader, std::span<const uint8_t> bytes, const DefineRequest& request) {
  if (!loader.is_permanent() || (request.hidden && !request.strong)) relieve_metadata(self);
  Class& type = (request.hidden ? define_hidden_class : define_named_class)(self, loader, bytes, request);
  note_loaded(type, "", request.source);
  return type;
}

std::string_view constrain_descriptor(std::string_view descriptor, Loader& first, Loader& second) {
  if (&first == &second) return {};
  for (size_t start = descriptor.find('L'); start != std::string_view::npos; start = descriptor.find('L', start)) {
    const size_t end = descriptor.find(';', start);
    const std::string_view name = descriptor.substr(start + 1, end - start - 1);
    // Only the JDK's own loaders define these, so there is never a second class of the name.
    if (!name.starts_with("java/") && !Loader::constrain(name, first, second)) return name;
    start = end;
  }
  return {};
}

}  // namespace heddle::runtime
