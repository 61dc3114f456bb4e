#include "runtime/classfile/text/vocabulary.hpp"

#include <unordered_map>

namespace heddle::classfile {
namespace {

constexpr Word kPublic{"public", kAccPublic};
constexpr Word kPrivate{"private", kAccPrivate};
constexpr Word kProtected{"protected", kAccProtected};
constexpr Word kStatic{"static", kAccStatic};
constexpr Word kFinal{"final", kAccFinal};
constexpr Word kAbstract{"abstract", kAccAbstract};
constexpr Word kSynthetic{"synthetic", kAccSynthetic};
constexpr Word kEnum{"enum", kAccEnum};
constexpr Word kMandated{"mandated", 0x8000};

// clang-format off
constexpr Word kClassWords[] = {
    kPublic, kPrivate, kProtected, kStatic, kFinal, {"super", kAccSuper}, kAbstract, {"interface", kAccInterface},
    kSynthetic, {"annotation", kAccAnnotation}, kEnum, {"module", kAccModule}};
constexpr Word kFieldWords[] = {
    kPublic, kPrivate, kProtected, kStatic, kFinal, {"volatile", kAccVolatile}, {"transient", kAccTransient},
    kSynthetic, kEnum};
constexpr Word kMethodWords[] = {
    kPublic, kPrivate, kProtected, kStatic, kFinal, {"synchronized", kAccSynchronized}, {"bridge", kAccBridge},
    {"varargs", kAccVarargs}, {"native", kAccNative}, kAbstract, {"strict", kAccStrict}, kSynthetic};
constexpr Word kParameterWords[] = {kFinal, kSynthetic, kMandated};
constexpr Word kModuleWords[] = {{"open", 0x0020}, kSynthetic, kMandated};
constexpr Word kRequiresWords[] = {{"transitive", 0x0020}, {"static", 0x0040}, kSynthetic, kMandated};
constexpr Word kExportsWords[] = {kSynthetic, kMandated};

constexpr Word kTagWords[] = {
    {"utf8", 1}, {"int", 3}, {"float", 4}, {"long", 5}, {"double", 6}, {"class", 7}, {"string", 8}, {"field", 9},
    {"method", 10}, {"interface_method", 11}, {"name_and_type", 12}, {"method_handle", 15}, {"method_type", 16},
    {"dynamic", 17}, {"invokedynamic", 18}, {"module", 19}, {"package", 20}};
constexpr Word kHandleWords[] = {
    {"getfield", 1}, {"getstatic", 2}, {"putfield", 3}, {"putstatic", 4}, {"invokevirtual", 5}, {"invokestatic", 6},
    {"invokespecial", 7}, {"new", 8}, {"invokeinterface", 9}};
constexpr Word kArrayTypeWords[] = {
    {"boolean", 4}, {"char", 5}, {"float", 6}, {"double", 7}, {"byte", 8}, {"short", 9}, {"int", 10}, {"long", 11}};
constexpr Word kFrameItemWords[] = {
    {"top", 0}, {"int", 1}, {"float", 2}, {"double", 3}, {"long", 4}, {"null", 5}, {"uninitialized_this", 6},
    {"uninitialized", 8}};
// clang-format on

}  // namespace

Words flag_words(FlagSet set) {
  switch (set) {
    case FlagSet::Class: return kClassWords;
    case FlagSet::Field: return kFieldWords;
    case FlagSet::Method: return kMethodWords;
    case FlagSet::Parameter: return kParameterWords;
    case FlagSet::Module: return kModuleWords;
    case FlagSet::Requires: return kRequiresWords;
    default: return kExportsWords;
  }
}

Words tag_words() { return kTagWords; }
Words handle_words() { return kHandleWords; }
Words array_type_words() { return kArrayTypeWords; }
Words frame_item_words() { return kFrameItemWords; }

std::string_view word_for(Words words, uint16_t code) {
  for (const Word& word : words) {
    if (word.code == code) return word.text;
  }
  return {};
}

std::optional<uint16_t> code_for(Words words, std::string_view text) {
  for (const Word& word : words) {
    if (word.text == text) return word.code;
  }
  return std::nullopt;
}

std::optional<Opcode> opcode_for(std::string_view mnemonic) {
  static const auto opcodes = [] {
    std::unordered_map<std::string_view, Opcode> result;
    for (size_t i = 0; i < kOpcodeCount; ++i) result.emplace(kOpcodeTable[i].mnemonic, static_cast<Opcode>(i));
    return result;
  }();
  const auto found = opcodes.find(mnemonic);
  return found == opcodes.end() ? std::nullopt : std::optional(found->second);
}

}  // namespace heddle::classfile
