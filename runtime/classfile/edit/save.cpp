// A class is written twice. The first draft lacks what inference gives, and is read back so that the verifier's own
// type flow can run on it.

#include "runtime/classfile/edit/save.hpp"

#include <fmt/core.h>

#include "runtime/classfile/edit/frame_encoding.hpp"
#include "runtime/classfile/edit/inference.hpp"
#include "runtime/classfile/edit/load.hpp"

namespace heddle::classfile {
namespace {

bool has_subroutines(const Body& body) {
  return std::any_of(body.statements.begin(), body.statements.end(), [](const Statement& statement) {
    const Op* op = std::get_if<Op>(&statement);
    return op != nullptr && info(op->opcode).flow == Flow::Jsr;
  });
}

bool lacks_frames(const Body& body, const Code& code, uint16_t major_version) {
  return has_stack_maps(major_version) && !body.without_frames && !has_subroutines(body) &&
         find_attribute(code.attributes, AttributeKind::StackMapTable) == nullptr && !frame_offsets(code).empty();
}

bool fails_alike(const ClassDef& definition, std::string_view problem) {
  std::pmr::monotonic_buffer_resource arena;
  const std::string bytes = ClassWriter(definition).write();
  try {
    read_any_class(as_bytes(bytes), arena);
    return false;
  } catch (const FormatError& error) {
    return error.what() == problem;
  }
}

/// The reader does not say where a flaw is, so this finds the first member without which it goes away.
Position find_flaw(const ClassDef& definition, std::string_view problem) {
  const size_t fields = definition.fields.size();
  size_t low = 0;
  size_t high = fields + definition.methods.size();
  while (low < high) {
    const size_t count = (low + high) / 2;
    ClassDef part = definition;
    part.fields.resize(std::min(count, fields));
    part.methods.resize(count - part.fields.size());
    if (fails_alike(part, problem)) {
      high = count;
    } else {
      low = count + 1;
    }
  }
  if (low == 0) return definition.position;
  return (low <= fields ? definition.fields[low - 1] : definition.methods[low - 1 - fields]).position;
}

class Saver {
 public:
  Saver(const ClassDef& definition, ClassIndex& index, const SaveOptions& options)
      : class_(definition), index_(index), options_(options), writer_(definition) {}

  std::string save() {
    std::string bytes = writer_.write();
    try {
      if (infer(read(bytes))) bytes = writer_.write();
      if (options_.verify) check(read(bytes));
    } catch (const FormatError& error) {
      if (options_.verify) throw AssemblyError(find_flaw(class_, error.what()), error.what());
    } catch (const VerifyError& error) {
      reject(error);
    }
    return bytes;
  }

 private:
  const ClassFile& read(const std::string& bytes) {
    const ClassFile& file = read_any_class(as_bytes(bytes), arena_);
    index_.set_current(file);
    return file;
  }

  /// Returns whether there was anything to infer.
  bool infer(const ClassFile& draft) {
    OpenTypes types(draft, index_);
    bool inferred = false;
    for (size_t i = 0; i < class_.methods.size(); ++i) {
      const std::optional<Body>& body = class_.methods[i].body;
      if (!body) continue;
      const Member& method = draft.methods[i];
      const bool wants_frames = lacks_frames(*body, *method.code, class_.major_version);
      if (body->max_stack && !wants_frames) continue;
      try {
        writer_.set_inferred(i, infer_method(draft, method, types, wants_frames));
        inferred = true;
      } catch (const VerifyError&) {
        if (options_.verify) throw;
      }
    }
    return inferred;
  }

  Inferred infer_method(const ClassFile& draft, const Member& method, OpenTypes& types, bool wants_frames) {
    try {
      if (wants_frames) return infer_limits_and_frames(draft, method, types, &writer_.pool());
    } catch (const VerifyError&) {
      // A frame may depend on a missing class. In this one version, a VM then infers the types itself.
      if (draft.major_version != major_version_of(6)) throw;
    }
    return infer_limits_and_frames(draft, method, types, nullptr);
  }

  void check(const ClassFile& file) {
    for (const Member& method : file.methods) {
      if (method.code != nullptr) affordable_stack(file, method);
    }
    OpenTypes types(file, index_);
    verify(file, types);
  }

  [[noreturn]] void reject(const VerifyError& error) const {
    const VerifyError::Details& details = error.details();
    std::string problem = problem_of(error);
    Position position;
    for (size_t i = 0; i < class_.methods.size(); ++i) {
      const MemberDef& method = class_.methods[i];
      if (details.method == fmt::format("{}.{}{}", class_.name, method.name, method.descriptor)) {
        position = writer_.position_at(i, details.bci);
      }
    }
    if (position.line == 0) problem += fmt::format(" (in {} at offset {})", details.method, details.bci);
    throw AssemblyError(position, problem);
  }

  const ClassDef& class_;
  ClassIndex& index_;
  const SaveOptions& options_;
  ClassWriter writer_;
  std::pmr::monotonic_buffer_resource arena_;
};

}  // namespace

std::vector<uint8_t> save_class(const ClassDef& definition, ClassIndex& index, const SaveOptions& options) {
  try {
    const std::string bytes = Saver(definition, index, options).save();
    return {bytes.begin(), bytes.end()};
  } catch (AssemblyError& error) {
    if (error.position.line == 0) error.position = definition.position;
    throw;
  }
}

}  // namespace heddle::classfile
