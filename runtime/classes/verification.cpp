#include "runtime/classes/verification.hpp"

#include <string>

#include "runtime/classes/access.hpp"
#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/classes/resolution.hpp"
#include "runtime/classfile/verification/verifier.hpp"
#include "threading/native.hpp"

namespace heddle::runtime {
namespace {

class LoadedHierarchy final : public classfile::ClassHierarchy {
 public:
  LoadedHierarchy(Mutator& self, runtime::Class& current) : self_(self), current_(current) {}

  Class current() override { return &current_; }
  Class load(std::string_view name) override {
    const threading::OutOfNative in_vm(self_);
    return &load_class(self_, *current_.loader, name);
  }
  std::string_view name(Class type) override { return loaded(type).name; }
  Class superclass(Class type) override { return loaded(type).super; }
  bool is_interface(Class type) override { return loaded(type).is_interface(); }

  bool is_protected_in_other_package(Class type, std::string_view name, std::string_view descriptor) override {
    const Member* member = descriptor.starts_with('(')
                               ? static_cast<Member*>(find_method(loaded(type), name, descriptor))
                               : find_field(loaded(type), name, descriptor);
    return member != nullptr && member->is_protected() && member->holder->package != current_.package;
  }

 private:
  static runtime::Class& loaded(Class type) { return *static_cast<runtime::Class*>(const_cast<void*>(type)); }

  Mutator& self_;
  runtime::Class& current_;
};

}  // namespace

void verify_class(Mutator& self, Class& type) {
  const LoadingConfig& config = loading_config();
  if (!(type.loader->is_boot() ? config.verify_boot_classes : config.verify_user_classes)) return;
  if (is_magic_accessor(type)) return;

  std::string_view error_class;
  std::string message;
  try {
    LoadedHierarchy hierarchy(self, type);
    return threading::outside_safepoints(self, [&] { classfile::verify(*type.file, hierarchy); });
  } catch (const classfile::VerifyError& error) {
    error_class = "java/lang/VerifyError";
    message = error.what();
  } catch (const classfile::FormatError& error) {
    error_class = "java/lang/ClassFormatError";
    message = error.what();
  }
  throw_new(self, error_class, "{}", message);
}

}  // namespace heddle::runtime
