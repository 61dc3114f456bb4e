#include "runtime/classfile/text/type_commentary.hpp"

#include <fmt/core.h>

#include <memory>

#include "runtime/classfile/edit/inference.hpp"
#include "runtime/classfile/text/strings.hpp"

namespace heddle::classfile {
namespace {

class TypeNotes {
 public:
  TypeNotes(const ClassFile& file, ClassIndex& index) : file_(file), types_(file, index) {}

  std::string note(size_t method, uint32_t bci) {
    if (method != method_) analyse(method);
    const auto found = notes_.find(bci);
    if (found != notes_.end()) return fmt::format("{}: {}", bci, found->second);
    return fmt::format("{}{}", bci, solved_ ? ": unreachable" : "");
  }

 private:
  void analyse(size_t method) {
    method_ = method;
    notes_.clear();
    solved_ = false;
    try {
      infer_types(file_, file_.methods[method], types_, [&](uint32_t bci, const Frame& frame) {
        notes_[bci] = fmt::format("stack [{}] locals [{}]", list(frame.stack), list(frame.locals));
        spent_ += notes_[bci].size();
        if (spent_ > kMaxModelBytes) throw AssemblyError({}, "the class is too large: its frames pass 256 MB");
      });
      solved_ = true;
    } catch (const VerifyError& error) {
      notes_[error.details().bci] = "does not verify: " + to_utf8(problem_of(error));
    } catch (const FormatError& error) {
      notes_[0] = "does not verify: " + to_utf8(error.what());
    }
  }

  std::string list(std::span<const Type> slots) const {
    while (!slots.empty() && slots.back() == kTop) slots = slots.first(slots.size() - 1);
    std::string text;
    for (size_t i = 0; i < slots.size() && text.size() <= kMaxModelBytes; ++i) {
      if (i != 0) text += ", ";
      text += name(slots[i]);
    }
    return text;
  }

  std::string name(Type type) const {
    if (type == kTop) return "-";
    if (type == kInt) return "int";
    if (type.is_high_half()) return "^";
    if (type.kind() != Type::Kind::Reference) return types_.describe(type);
    std::string text = types_.name_of(type);
    return is_bare_word(text) ? text : to_utf8(text);
  }

  const ClassFile& file_;
  OpenTypes types_;
  size_t method_ = SIZE_MAX;
  std::map<uint32_t, std::string> notes_;
  bool solved_ = false;
  size_t spent_ = 0;
};

}  // namespace

Commentary type_commentary(const ClassFile& file, ClassIndex& index) {
  index.set_current(file);
  return [notes = std::make_shared<TypeNotes>(file, index)](size_t method, const Op& op) {
    return notes->note(method, op.bci);
  };
}

}  // namespace heddle::classfile
