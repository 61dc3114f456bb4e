#include "runtime/jit/x64/stubs.hpp"

#include "runtime/jit/ir/layout.hpp"
#include "runtime/jit/x64/assembler.hpp"
#include "runtime/jit/x64/register_file.hpp"

namespace heddle::runtime::jit::x64 {
namespace {

class StubWriter : Assembler {
 public:
  StubWriter(std::span<std::byte> memory, bool is_seeded) : Assembler(memory), is_seeded_(is_seeded) {}

  Stubs write(Server server) {
    Stubs stubs{};
    stubs.enter = getCurr<decltype(stubs.enter)>();
    write_entry();
    stubs.test_subtype = getCurr();
    write_subtype_test();
    for (const bool keeps_reals : {false, true}) {
      // An odd number of words, so that the stack is aligned for C.
      const int frame_size = 8 * (1 + (keeps_reals ? kSavedRegisterCount : kFirstReal));
      Label common;
      for (int routine = 0; routine < kRoutineCount; routine++) {
        stubs.routines[routine][keeps_reals ? 1 : 0] = getCurr();
        if (Routine(routine) == Routine::LeaveThrowing && !keeps_reals) bind(leave_throwing_);
        sub(rsp, frame_size);
        mov(saved(kRsi, frame_size), rsi);
        mov(esi, routine);
        jump(common);
      }
      bind(common);
      write_routine_call(server, frame_size, kGeneralRegisters | (keeps_reals ? kRealRegisters : 0));
    }
    return stubs;
  }

 private:
  Xbyak::Address saved(Register number, int frame_size) const { return qword[rsp + (frame_size - 8 - 8 * number)]; }

  void load_r14() {
    is_seeded_ ? mov(r14d, dword[r15 + offsetof(CompiledContext, steps_left)])
               : mov(r14, qword[r15 + offsetof(CompiledContext, poll_word)]);
  }
  void store_r14() {
    if (is_seeded_) mov(dword[r15 + offsetof(CompiledContext, steps_left)], r14d);
  }

  void write_entry() {
    const std::array kept{rbx, rbp, r12, r13, r14, r15};
    for (const Xbyak::Reg64& number : kept) push(number);
    sub(rsp, 8);
    mov(r15, rdi);
    load_r14();
    mov(r12, rsi);
    mov(rax, rdx);
    mov(rdx, rcx);
    for (size_t i = 0; i < kJavaArguments.size(); i++) mov(Xbyak::Reg64(kJavaArguments[i]), qword[rdx + 8 * i]);
    call(r12);
    mark(0);
    store_r14();
    add(rsp, 8);
    for (auto number = kept.rbegin(); number != kept.rend(); ++number) pop(*number);
    ret();
  }

  void write_routine_call(Server server, int frame_size, RegisterSet kept) {
    for_each_register((kept & ~bit(kRsi)) | bit(kRax) | bit(kRdx), [&](Register number) {
      number < kFirstReal ? mov(saved(number, frame_size), Xbyak::Reg64(number))
                          : vmovq(saved(number, frame_size), real(number));
    });
    store_r14();
    mov(rdi, r15);
    lea(rdx, ptr[rsp + frame_size]);
    mov(rax, reinterpret_cast<uintptr_t>(server));
    call(rax);
    for_each_register(kept, [&](Register number) {
      number < kFirstReal ? mov(Xbyak::Reg64(number), saved(number, frame_size))
                          : vmovq(real(number), saved(number, frame_size));
    });
    load_r14();
    btr(rdx, 0);
    mov(rsp, rdx);
    jump_if(Flag::Below, leave_throwing_);
    ret();
  }

  /// As `Class::is_subtype_of`.
  void write_subtype_test() {
    Label again;
    Label secondary;
    Label not_interface;
    Label next_interface;
    Label next_super;
    Label fails;
    Label done;
    push(rcx);
    bind(again);
    movzx(ecx, byte[rdx + offset_in<Class>(&Class::display_index)]);
    cmp(ecx, Class::kDisplaySize);
    jump_if(Flag::Equal, secondary);
    cmp(edx, dword[rax + rcx * 4 + offset_in<Class>(&Class::display)]);
    bind(done);
    pop(rcx);
    ret();

    bind(secondary);
    cmp(eax, edx);
    jump_if(Flag::Equal, done);
    test(word[rdx + offset_in<Class>(&Class::access)], classfile::kAccInterface);
    jump_if(Flag::Equal, not_interface);
    mov(rcx, qword[rax + offset_in<Class>(&Class::all_interfaces) + kSpanSize]);
    mov(rax, qword[rax + offset_in<Class>(&Class::all_interfaces) + kSpanData]);
    bind(next_interface);
    dec(rcx);
    jump_if(Flag::Sign, done);
    add(rax, sizeof(InterfaceEntry));
    cmp(rdx, qword[rax - sizeof(InterfaceEntry) + offsetof(InterfaceEntry, interface)]);
    jump_if(Flag::NotEqual, next_interface);
    jump(done);

    bind(not_interface);
    cmp(qword[rdx + offset_in<Class>(&Class::component)], 0);
    jump_if(Flag::Equal, next_super);
    mov(rdx, qword[rdx + offset_in<Class>(&Class::component)]);
    mov(rax, qword[rax + offset_in<Class>(&Class::component)]);
    test(rax, rax);
    jump_if(Flag::NotEqual, again);
    bind(fails);
    test(rdx, rdx);
    jump(done);

    bind(next_super);
    mov(rax, qword[rax + offset_in<Class>(&Class::super)]);
    test(rax, rax);
    jump_if(Flag::Equal, fails);
    cmp(rax, rdx);
    jump_if(Flag::NotEqual, next_super);
    jump(done);
  }

  bool is_seeded_;
  Label leave_throwing_;
};

}  // namespace

Stubs make_stubs(std::span<std::byte> memory, Server server, bool is_seeded) {
  return StubWriter(memory, is_seeded).write(server);
}

bool is_supported() {
  return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2") &&
         __builtin_cpu_supports("fma");
}

void invalidate_site(const CompiledCode& code, const Site& site) {
  // call [r15 + deoptimise]
  constexpr std::array<uint8_t, kInvalidationCallSize> kCall{0x41, 0xff, 0x57, offsetof(CompiledContext, deoptimise)};
  std::memcpy(const_cast<std::byte*>(code.start) + site.return_offset, kCall.data(), kCall.size());
}

const void* make_jump(std::span<std::byte> page, const void* target) {
  Xbyak::CodeGenerator code(page.size(), page.data());
  code.jmp(code.ptr[code.rip]);
  code.dq(reinterpret_cast<uint64_t>(target));
  code.setProtectModeRE();
  return page.data();
}

}  // namespace heddle::runtime::jit::x64
