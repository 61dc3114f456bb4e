#include "runtime/jit/wasm/assembler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <stdexcept>
#include <unordered_map>
#include <vector>

#include "runtime/jit/wasm/opcodes.hpp"

namespace heddle::runtime::jit::wasm {
namespace {

using Names = std::unordered_map<std::string_view, uint32_t>;

constexpr char kNoResult = 0x40;
constexpr char kVectorType = 0x7b;
constexpr char kFunctionType = 0x60;

[[noreturn]] void fail_at(std::string_view token) {
  throw std::logic_error(fmt::format("the WebAssembly back end wrote '{}' where it does not belong", token));
}

std::vector<std::string_view> tokens_of(std::string_view text) {
  std::vector<std::string_view> tokens;
  for (size_t at = 0; (at = text.find_first_not_of(" \n", at)) != std::string_view::npos;) {
    const char first = text[at];
    const size_t end = first == '(' || first == ')' ? at + 1
                       : first == '"'               ? text.find('"', at + 1) + 1
                                                    : text.find_first_of(first == ';' ? "\n" : " \n()", at);
    if (first != ';') tokens.push_back(text.substr(at, end - at));
    at = end;
  }
  return tokens;
}

template <typename T, typename... Base>
T number_in(std::string_view token, Base... base) {
  T value{};
  if (std::from_chars(token.begin(), token.end(), value, base...).ec != std::errc()) fail_at(token);
  return value;
}

std::string unquoted(std::string_view token) {
  std::string bytes;
  for (size_t i = 1; i + 1 < token.size(); i += token[i] == '\\' ? 3 : 1) {
    bytes += token[i] == '\\' ? static_cast<char>(number_in<int>(token.substr(i + 1, 2), 16)) : token[i];
  }
  return bytes;
}

/// LEB128, with a sign bit if `T` has one.
template <typename T>
std::string leb(T value) {
  for (std::string bytes;; value >>= 7) {
    const bool is_last = std::is_signed_v<T> ? value >> 6 == 0 || value >> 6 == T(-1) : value >> 7 == 0;
    bytes += static_cast<char>((value & 0x7f) | (is_last ? 0 : 0x80));
    if (is_last) return bytes;
  }
}

std::string sized(std::string_view bytes) { return leb(bytes.size()).append(bytes); }

std::string counted(const std::vector<std::string>& items) {
  std::string bytes = leb(items.size());
  for (const std::string& item : items) bytes += item;
  return bytes;
}

uint32_t look_up(const Names& names, std::string_view name) {
  const auto found = names.find(name);
  if (found == names.end()) fail_at(name);
  return found->second;
}

class Assembler {
 public:
  explicit Assembler(std::string_view text) : tokens_(tokens_of(text)) {
    uint32_t code = 0;
    for (const std::string_view word : tokens_of(kOpcodes)) {
      word[0] <= '9' ? code = number_in<uint32_t>(word) : opcodes_[word] = code++;
    }
    for (size_t i = 0; i + 1 < tokens_.size(); i++) {
      Names* names = tokens_[i] == "func" ? &functions_ : tokens_[i] == "global" ? &globals_ : nullptr;
      if (names != nullptr) names->emplace(tokens_[i + 1], names->size());
    }
  }

  std::string run() {
    for (open("module"); peek() != ")"; close()) {
      if (open("func")) {
        function();
      } else if (open("global")) {
        global();
      } else if (open("memory")) {
        memory();
      } else if (open("data")) {
        const std::string offset = constant_expression();
        data_.push_back('\0' + offset + sized(unquoted(take())));
      } else {
        fail_at(peek());
      }
    }
    std::string module("\0asm\1\0\0\0", 8);
    const auto add = [&](char id, const std::vector<std::string>& items) { module += id + sized(counted(items)); };
    add(1, types_);
    add(3, signatures_);
    add(5, memories_);
    add(6, variables_);
    add(7, exports_);
    add(10, bodies_);
    add(11, data_);
    return module + '\0' + sized(sized("name") + '\1' + sized(counted(function_names_)));
  }

 private:
  std::string_view peek() const { return tokens_.at(next_); }
  std::string_view take() { return tokens_.at(next_++); }

  bool open(std::string_view keyword) {
    const bool opens = peek() == "(" && tokens_.at(next_ + 1) == keyword;
    if (opens) next_ += 2;
    return opens;
  }
  void close() {
    if (const std::string_view token = take(); token != ")") fail_at(token);
  }

  char value_type() {
    const std::string_view name = take();
    if (name == "v128") return kVectorType;
    return static_cast<char>(0x7f - (name[0] == 'f' ? 2 : 0) - (name[1] == '6' ? 1 : 0));
  }
  std::string results() {
    std::string types;
    if (!open("result")) return types;
    while (peek() != ")") types += value_type();
    close();
    return types;
  }
  /// Parameters or locals.
  std::string declarations(std::string_view keyword) {
    std::string types;
    for (; open(keyword); close()) {
      locals_.emplace(take(), locals_.size());
      types += value_type();
    }
    return types;
  }
  void exports(char kind, size_t index) {
    for (; open("export"); close()) exports_.push_back(sized(unquoted(take())) + kind + leb(index));
  }

  void function() {
    function_names_.push_back(leb(bodies_.size()) + sized(take().substr(1)));
    exports(0, bodies_.size());
    locals_.clear();
    std::string type = kFunctionType + sized(declarations("param"));
    type += sized(results());
    const size_t index = std::ranges::find(types_, type) - types_.begin();
    if (index == types_.size()) types_.push_back(type);
    signatures_.push_back(leb(index));
    std::vector<std::string> locals;
    for (const char local : declarations("local")) locals.push_back({1, local});
    code_ = counted(locals);
    instructions();
    bodies_.push_back(sized(code_ + opcode("end")));
  }

  void global() {
    take();
    const bool is_mutable = open("mut");
    const std::string type{value_type(), is_mutable ? '\1' : '\0'};
    if (is_mutable) close();
    variables_.push_back(type + constant_expression());
  }

  void memory() {
    exports(2, 0);
    const std::string least = leb(number_in<uint32_t>(take()));
    memories_.push_back('\1' + least + leb(number_in<uint32_t>(take())));
  }

  std::string constant_expression() {
    code_.clear();
    instruction();
    return code_ + opcode("end");
  }

  std::string opcode(std::string_view name) const {
    const uint32_t code = look_up(opcodes_, name);
    return code > 0xff ? static_cast<char>(code >> 8) + leb(code & 0xff) : std::string{static_cast<char>(code)};
  }

  void instructions() {
    while (peek() != ")") instruction();
  }

  /// Plain, or folded round its operands.
  void instruction() {
    const bool is_folded = peek() == "(";
    if (is_folded) take();
    const std::string_view name = take();
    if (name == "block" || name == "loop" || name == "if") return structure(name, is_folded);
    if (name == "end") labels_.pop_back();
    const std::string bytes = opcode(name) + immediates(name);
    if (is_folded) {
      instructions();
      close();
    }
    code_ += bytes;
  }

  void structure(std::string_view name, bool is_folded) {
    const std::string_view label = peek().starts_with('$') ? take() : "";
    const std::string result = results();
    const bool has_arms = is_folded && name == "if";
    while (has_arms && !open("then")) instruction();
    code_ += opcode(name) + (result.empty() ? kNoResult : result[0]);
    labels_.push_back(label);
    if (!is_folded) return;
    instructions();
    close();
    if (has_arms && open("else")) {
      code_ += opcode("else");
      instructions();
      close();
    }
    if (has_arms) close();
    code_ += opcode("end");
    labels_.pop_back();
  }

  std::string label() {
    const std::string_view name = take();
    const auto found = std::find(labels_.rbegin(), labels_.rend(), name);
    if (found == labels_.rend()) fail_at(name);
    return leb(static_cast<size_t>(found - labels_.rbegin()));
  }

  std::string immediates(std::string_view name) {
    if (name.starts_with("local.")) return leb(look_up(locals_, take()));
    if (name.starts_with("global.")) return leb(look_up(globals_, take()));
    if (name.starts_with("memory.")) return std::string(name == "memory.copy" ? 2 : 1, '\0');
    if (name == "call") return leb(look_up(functions_, take()));
    if (name == "br" || name == "br_if") return label();
    if (name.ends_with("_lane")) return leb(number_in<uint32_t>(take()));
    if (name == "i32.const") return leb(static_cast<int32_t>(number_in<int64_t>(take())));
    if (name == "i64.const") return leb(number_in<int64_t>(take()));
    if (name == "f64.const") {
      const auto bytes = std::bit_cast<std::array<char, 8>>(number_in<double>(take()));
      return {bytes.begin(), bytes.end()};
    }
    if (name == "br_table") {
      std::vector<std::string> labels;
      while (peek().starts_with('$')) labels.push_back(label());
      const std::string otherwise = labels.back();
      labels.pop_back();
      return counted(labels) + otherwise;
    }
    if (name.find(".load") == std::string_view::npos && name.find(".store") == std::string_view::npos) return {};
    // The alignment is the width, but for a vector, which is given none.
    const char last = name[name.find_last_of("23468")];
    const char alignment = static_cast<char>(std::string_view("8624").find(last));
    return alignment + leb(peek().starts_with("offset=") ? number_in<uint32_t>(take().substr(7)) : 0);
  }

  std::vector<std::string_view> tokens_;
  size_t next_ = 0;
  Names opcodes_, functions_, globals_, locals_;
  std::vector<std::string_view> labels_;
  std::string code_;
  /// The entries of each section.
  std::vector<std::string> types_, signatures_, memories_, variables_, exports_, bodies_, data_, function_names_;
};

}  // namespace

std::string assemble(std::string_view text) { return Assembler(text).run(); }

std::string quoted(std::string_view bytes) {
  std::string text = "\"";
  for (const char byte : bytes) {
    const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '$';
    text += is_plain ? std::string{byte} : fmt::format("\\{:02x}", static_cast<uint8_t>(byte));
  }
  return text + '"';
}

}  // namespace heddle::runtime::jit::wasm
