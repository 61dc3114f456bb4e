#pragma once

#include <memory_resource>
#include <string>
#include <unordered_map>
#include <vector>

#include "runtime/classes/sources/module_image.hpp"
#include "runtime/classfile/verification/verifier.hpp"

namespace heddle::classfile {

/// The image of the JDK in `HEDDLE_TEST_JDK`, or else of the one that the build uses.
const runtime::ModuleImage& jdk_image();

/// Every class of the JDK, with one more class as the one being verified.
class JdkHierarchy : public ClassHierarchy {
 public:
  struct NotFound : std::runtime_error {
    using std::runtime_error::runtime_error;
  };

  void verify(const ClassFile& file);
  void set_current(const ClassFile& file);
  /// The names that `load` has been given.
  const std::vector<std::string>& requests() const { return requests_; }

  Class current() override { return current_; }
  Class load(std::string_view name) override;
  std::string_view name(Class type) override { return file_of(type).name; }
  Class superclass(Class type) override;
  bool is_interface(Class type) override { return file_of(type).is_interface(); }
  bool is_protected_in_other_package(Class type, std::string_view name, std::string_view descriptor) override;

 private:
  static const ClassFile& file_of(Class type) { return *static_cast<const ClassFile*>(type); }
  const ClassFile& find(std::string_view name);

  const ClassFile* current_ = nullptr;
  std::vector<std::string> requests_;
  std::pmr::monotonic_buffer_resource arena_;
  std::unordered_map<std::string_view, const ClassFile*> loaded_;
};

}  // namespace heddle::classfile
