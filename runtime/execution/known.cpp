#include "runtime/execution/known.hpp"

#include "runtime/classes/dispatch.hpp"
#include "runtime/classes/linking.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/execution/objects.hpp"

namespace heddle::runtime {
namespace {

const Field* find_known_field(std::string_view class_name, std::string_view name) {
  return KnownClass(class_name).loaded().declared_field(name);
}

}  // namespace

Class* KnownClass::find() {
  Class* known = loaded_.load(std::memory_order_acquire);
  if (known == nullptr && (known = boot_loader().find(name_)) != nullptr) loaded_.store(known);
  return known;
}

Class& KnownClass::loaded() {
  Class* type = find();
  if (type == nullptr) fatal(fmt::format("{} is not loaded", name_));
  return *type;
}

bool KnownClass::is_instance(const Object* object) {
  const Class* type = find();
  return type != nullptr && runtime::is_instance(object, *type);
}

Class& KnownClass::resolve(Thread& thread) {
  Class& type = load_class(thread, boot_loader(), name_);
  initialise(thread, type);
  if (type.is_initialised()) initialised_.store(&type);
  return type;
}

bool KnownOffset::exists() const { return find_known_field(class_name_, name_) != nullptr; }

uint32_t KnownOffset::resolve() {
  const Field* field = find_known_field(class_name_, name_);
  if (field == nullptr) fatal(fmt::format("this JDK's {} has no field {}", class_name_, name_));
  return offset_ = field->offset;
}

Method& KnownMethod::resolve(Thread& thread) {
  Class& type = holder_.get(thread);
  for (Method& method : type.methods) {
    if (method.name != name_ || (!descriptor_.empty() && method.descriptor != descriptor_)) continue;
    if (type.is_initialised()) method_.store(&method);
    return method;
  }
  fatal(fmt::format("this JDK's {} has no method {}{}", type.name, name_, descriptor_));
}

Method& KnownMethod::select(Thread& thread, Handle receiver) {
  Method& resolved = get(thread);
  return select_method(thread, class_of(receiver.get()), resolved);
}

Object* KnownMethod::allocate_holder(Thread& thread) { return allocate_instance(thread, holder_.get(thread)); }

}  // namespace heddle::runtime
