#pragma once

#include <functional>
#include <map>
#include <set>

#include "runtime/classfile/edit/model.hpp"
#include "runtime/classfile/verification/verifier.hpp"

namespace heddle::classfile {

/// What saving knows of other classes: those that were added, then those that a function finds. A class that is neither
/// is *missing*, and passes for one that has no superclass and no members. It is an interface if an added class uses
/// it as one.
class ClassIndex final : public ClassHierarchy {
 public:
  /// Gives the class file for a name with slashes, if there is one.
  using Finder = std::function<std::optional<std::vector<uint8_t>>(std::string_view name)>;

  explicit ClassIndex(Finder finder = {}) : finder_(std::move(finder)) {}

  /// Makes a class known before it is saved. The first of a name counts.
  void add(const ClassDef& definition);
  /// Throws `AssemblyError`, as `load` does, for a class that is its own ancestor.
  void set_current(const ClassFile& file);

  bool is_missing(Class type) const { return summary(type).missing; }
  /// The class itself or the ancestor of it that is missing, or null.
  Class missing_ancestor(Class type);
  /// The missing classes about which something had to be taken on trust.
  const std::set<std::string>& trusted() const { return trusted_; }
  void take_on_trust(Class missing) { trusted_.insert(summary(missing).name); }

  Class current() override { return &current_; }
  Class load(std::string_view name) override;
  std::string_view name(Class type) override { return summary(type).name; }
  Class superclass(Class type) override;
  bool is_interface(Class type) override { return summary(type).is_interface; }
  bool is_protected_in_other_package(Class type, std::string_view name, std::string_view descriptor) override;

 private:
  struct Summary {
    std::string name;
    std::string super_name;
    bool is_interface = false;
    bool missing = false;
    std::vector<std::pair<size_t, uint16_t>> members = {};  ///< A hash of the name and descriptor, and the flags.
    const Summary* super = nullptr;
    bool linked = false;
  };

  template <typename Definition>
  static Summary summarise(const Definition& definition);
  static const Summary& summary(Class type) { return *static_cast<const Summary*>(type); }
  Summary& find(std::string_view name);

  Finder finder_;
  std::map<std::string, Summary, std::less<>> classes_;
  std::set<std::string, std::less<>> used_as_interfaces_;
  Summary current_;
  std::set<std::string> trusted_;
};

}  // namespace heddle::classfile
