#include "runtime/explore/by_name.hpp"

#include "runtime/classes/linking.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/names.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/mirrors.hpp"

namespace heddle::runtime::by_name {
namespace {

constinit KnownMethod system_loader{"java/lang/ClassLoader", "getSystemClassLoader"};

}  // namespace

Class& load(Thread& thread, std::string_view name) {
  const Local loader(thread, system_loader.call<Object*>(thread));
  return load_class(thread, loader_of(thread, loader), name);
}

Method& method_of(Thread& thread, std::string_view class_name, std::string_view signature) {
  Class& type = load(thread, class_name);
  initialise(thread, type);
  const size_t split = signature.find('(');
  for (Method& method : type.methods) {
    if (method.name == signature.substr(0, split) && method.descriptor.starts_with(signature.substr(split)))
      return method;
  }
  throw_new(thread, "java/lang/NoSuchMethodError", "{}.{}", dotted(class_name), signature);
}

}  // namespace heddle::runtime::by_name
