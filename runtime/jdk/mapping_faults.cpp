#include "runtime/jdk/mapping_faults.hpp"

#include <array>
#include <fstream>
#include <optional>
#include <string>
#include <string_view>

#include "runtime/execution/thread_orders.hpp"
#include "threading/native.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

/// FileChannel's mappings are shared, unless the program asks for a private one. Those of the VM are private.
bool is_in_shared_mapping(uintptr_t address) {
  std::ifstream maps("/proc/self/maps");
  uintptr_t start = 0;
  uintptr_t end = 0;
  char dash = 0;
  std::string permissions;
  for (std::string rest; maps >> std::hex >> start >> dash >> end >> permissions && std::getline(maps, rest);) {
    if (start <= address && address < end) return permissions.ends_with('s');
  }
  return false;
}

/// An x86-64 instruction that reads or writes data in memory.
struct Access {
  const uint8_t* end;
  /// Where a signal's context has the general register that it loads, if it is a plain load.
  std::optional<int> loaded_register;
};

bool is_among(uint8_t byte, std::string_view bytes) { return bytes.find(static_cast<char>(byte)) != bytes.npos; }

/// Passes a ModRM byte and the address that it describes.
const uint8_t* skip_operand(const uint8_t* code) {
  const unsigned mode = *code >> 6;
  unsigned base = *code++ & 7;
  if (base == 4) base = *code++ & 7;
  return code + (mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0);
}

/// Knows the moves, arithmetic and vector instructions that compiled code, Unsafe and `memmove` use.
std::optional<Access> decode(const uint8_t* code) {
  constexpr std::array kRegisters{REG_RAX, REG_RCX, REG_RDX, REG_RBX, REG_RSP, REG_RBP, REG_RSI, REG_RDI,
                                  REG_R8,  REG_R9,  REG_R10, REG_R11, REG_R12, REG_R13, REG_R14, REG_R15};
  int full_immediate = 4;
  for (; is_among(*code, "\x66\xf0\xf2\xf3"); code++) {
    if (*code == 0x66) full_immediate = 2;
  }
  const uint8_t rex = (*code & 0xf0) == 0x40 ? *code++ : 0;

  // Opcodes come in four maps, which an escape or a vector prefix selects.
  int map = 0;
  if (*code == 0x0f) {
    map = code[1] == 0x38 ? 2 : code[1] == 0x3a ? 3 : 1;
    code += map == 1 ? 1 : 2;
  } else if (is_among(*code, "\xc4\xc5\x62")) {
    map = *code == 0xc5 ? 1 : code[1] & 3;
    code += *code == 0xc5 ? 2 : *code == 0xc4 ? 3 : 4;
  }
  const uint8_t opcode = *code++;
  if (map == 0 && is_among(opcode, "\xa4\xa5\xaa\xab")) return Access{code, {}};

  int immediate = 0;
  if (map != 0) {
    immediate = map == 3 || (map == 1 && is_among(opcode, "\x70\xba\xc2\xc4\xc6")) ? 1 : 0;
  } else if (is_among(opcode, "\x6b\x80\x83\xc6")) {
    immediate = 1;
  } else if (is_among(opcode, "\x69\x81\xc7")) {
    immediate = full_immediate;
  } else if (opcode > 0x3b && opcode != 0x63 && (opcode < 0x84 || opcode > 0x8b)) {
    return std::nullopt;
  }
  const bool loads = map == 0 ? is_among(opcode, "\x63\x8b") : map == 1 && is_among(opcode, "\xb6\xb7\xbe\xbf");
  const int target = kRegisters[(rex & 4) << 1 | (*code >> 3 & 7)];
  return Access{skip_operand(code) + immediate, loads ? std::optional(target) : std::nullopt};
}

}  // namespace

// This allocates and locks, which is safe since the code that does so never touches a mapped file.
bool survive_mapping_fault(const siginfo_t& details, ucontext_t& context) {
  auto* thread = static_cast<Thread*>(threading::current_fiber());
  if (details.si_code != BUS_ADRERR || thread == nullptr || threading::is_in_native(*thread)) return false;
  greg_t* registers = context.uc_mcontext.gregs;
  const std::optional<Access> access = decode(reinterpret_cast<const uint8_t*>(registers[REG_RIP]));
  if (!access) return false;
  // A copy faults at each of its instructions, and the first has told all.
  if (!has_mapping_fault(*thread) && !is_in_shared_mapping(reinterpret_cast<uintptr_t>(details.si_addr))) return false;
  // Compiled code relies on the range of what it has loaded.
  if (access->loaded_register) registers[*access->loaded_register] = 0;
  registers[REG_RIP] = reinterpret_cast<greg_t>(access->end);
  note_mapping_fault(*thread);
  return true;
}

}  // namespace heddle::runtime
