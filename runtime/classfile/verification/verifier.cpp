#include "runtime/classfile/verification/verifier.hpp"

#include <fmt/core.h>

#include "runtime/classfile/limits.hpp"
#include "runtime/classfile/verification/type_checker.hpp"

namespace heddle::classfile {
namespace {

constexpr uint16_t kFirstVersionWithStackMaps = major_version_of(6);

enum class Strategy { TypeChecking, TypeInference };

class MethodVerifier {
 public:
  MethodVerifier(const ClassFile& file, const Member& method, TypeTable& types)
      : file_(file), method_(method), code_(*method.code), types_(types), rules_(file, method, types) {}

  void verify(Strategy strategy) {
    // Small methods are spared the count. This also protects the reference maps, which cannot fail.
    const uint16_t slots = std::max(code_.max_locals, code_.max_stack);
    if (code_.bytecode.size() * slots > kMaxFrameSlots) run([&] { affordable_slots(code_, slots); }, [] { return 0; });
    StaticConstraints constraints(file_, code_);
    run([&] { constraints.find_instructions(); }, [&] { return constraints.bci(); });
    // One stray opcode often breaks a table too. The order decides the kind of error, so it is HotSpot's.
    if (strategy == Strategy::TypeChecking) {
      constraints.check_exception_table();
      constraints.check_local_variable_table();
    }
    run([&] { constraints.check_operands(); }, [&] { return constraints.bci(); });
    if (strategy == Strategy::TypeInference) constraints.check_exception_table();
    for (const ExceptionHandler& handler : code_.handlers) {
      run([&] { check_catch_type(handler); }, [&] { return handler.handler_bci; });
    }
    if (strategy == Strategy::TypeChecking) {
      TypeChecker checker(file_, method_, types_, rules_, constraints);
      run([&] { checker.check(); }, [&] { return checker.bci(); });
    } else if (infer_types(TypeFlow::Returns::AnySafe)) {
      // The reference maps rely on the first analysis. This one knows less, and so may miss a recursive call.
      infer_types(TypeFlow::Returns::AsInHotSpot);
    }
  }

 private:
  /// Returns whether the method has subroutines.
  bool infer_types(TypeFlow::Returns returns) {
    TypeFlow flow(code_, rules_, returns);
    run([&] { flow.solve(rules_.entry_frame()); }, [&] { return flow.bci(); });
    return !flow.calls().empty();
  }

  void check_catch_type(const ExceptionHandler& handler) {
    rules_.require_assignable(rules_.caught_type(handler), types_.throwable(),
                              "Catch type is not a subclass of Throwable");
  }

  /// Runs `step`, and reports a violation at the bci that `place` gives afterwards.
  template <typename Step, typename Place>
  void run(Step step, Place place) const {
    try {
      step();
    } catch (const Violation& violation) {
      const uint32_t bci = place();
      const uint8_t opcode = code_.bytecode[bci];
      throw VerifyError({violation.what(), fmt::format("{}.{}{}", file_.name, method_.name, method_.descriptor), bci,
                         std::string(opcode < kOpcodeCount ? kOpcodeTable[opcode].mnemonic : "<illegal>"),
                         violation.found, violation.expected});
    }
  }

  const ClassFile& file_;
  const Member& method_;
  const Code& code_;
  TypeTable& types_;
  TypingRules rules_;
};

void verify_methods(const ClassFile& file, TypeTable& types, Strategy strategy) {
  for (const Member& method : file.methods) {
    if (method.code != nullptr) MethodVerifier(file, method, types).verify(strategy);
  }
}

bool passes_type_checking(const ClassFile& file, TypeTable& types) {
  try {
    verify_methods(file, types, Strategy::TypeChecking);
    return true;
  } catch (const VerifyError&) {
    return false;
  } catch (const FormatError&) {
    return false;
  }
}

}  // namespace

void verify(const ClassFile& file, ClassHierarchy& hierarchy) {
  TypeTable types(file, hierarchy);
  verify(file, types);
}

void verify(const ClassFile& file, TypeTable& types) {
  // The second attempt is made outside any catch block, because loading a class may switch fibers.
  if (file.major_version == kFirstVersionWithStackMaps && passes_type_checking(file, types)) return;
  verify_methods(file, types,
                 file.major_version > kFirstVersionWithStackMaps ? Strategy::TypeChecking : Strategy::TypeInference);
}

}  // namespace heddle::classfile
