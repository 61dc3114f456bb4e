#include "runtime/classfile/text/numbers.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

namespace heddle::classfile {
namespace {

template <typename Number, typename... Base>
std::optional<Number> parse_whole(std::string_view text, Base... base) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base...);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

template <typename Real, typename Bits>
std::string real_text(Bits bits) {
  const auto value = std::bit_cast<Real>(bits);
  if (bits == std::bit_cast<Bits>(std::numeric_limits<Real>::quiet_NaN())) return "NaN";
  if (std::isnan(value)) return fmt::format("NaN:{:x}", bits);
  if (std::isinf(value)) return value < 0 ? "-Infinity" : "Infinity";
  const std::string text = fmt::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

template <typename Real, typename Bits>
std::optional<Constant> parse_real(std::string_view text, Tag tag) {
  if (text.starts_with("NaN:")) {
    const auto bits = parse_whole<Bits>(text.substr(4), 16);
    if (!bits || !std::isnan(std::bit_cast<Real>(*bits))) return std::nullopt;
    return Constant{.tag = tag, .bits = *bits};
  }
  const auto value = parse_whole<Real>(text);
  if (!value) return std::nullopt;
  return Constant{.tag = tag, .bits = std::bit_cast<Bits>(*value)};
}

bool is_hexadecimal(std::string_view word) { return word.starts_with("0x") || word.starts_with("-0x"); }

}  // namespace

std::string number_text(const Constant& number) {
  switch (number.tag) {
    case Tag::Integer: return std::to_string(static_cast<int32_t>(number.bits));
    case Tag::Long: return std::to_string(static_cast<int64_t>(number.bits)) + 'L';
    case Tag::Float: return real_text<float>(static_cast<uint32_t>(number.bits)) + 'f';
    default: {
      // Without the suffix, the last hexadecimal digit could pass for one.
      const std::string text = real_text<double>(number.bits);
      return text.starts_with("NaN:") ? text + 'd' : text;
    }
  }
}

std::optional<int64_t> parse_integer(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  if (!is_hexadecimal(word)) return parse_whole<int64_t>(word);
  const auto bits = parse_whole<uint64_t>(word.substr(word.find('x') + 1), 16);
  if (!bits) return std::nullopt;
  return static_cast<int64_t>(word.front() == '-' ? 0 - *bits : *bits);
}

std::optional<Constant> parse_number(std::string_view word, Tag wanted) {
  if (word.starts_with('+')) word.remove_prefix(1);
  const bool hexadecimal = is_hexadecimal(word);
  const auto take_suffix = [&](std::string_view letters) {
    const bool present = !word.empty() && letters.find(word.back()) != std::string_view::npos;
    if (present) word.remove_suffix(1);
    return present;
  };
  if (take_suffix("lL")) {
    const std::optional<int64_t> value = parse_integer(word);
    return value ? std::optional(Constant::of_long(*value)) : std::nullopt;
  }
  if (!hexadecimal && take_suffix("fF")) {
    wanted = Tag::Float;
  } else if (!hexadecimal && take_suffix("dD")) {
    wanted = Tag::Double;
  }
  if (wanted == Tag::Float) return parse_real<float, uint32_t>(word, wanted);
  const bool is_whole = hexadecimal || word.find_first_not_of("-0123456789") == std::string_view::npos;
  if (wanted == Tag::Double || !is_whole) return parse_real<double, uint64_t>(word, Tag::Double);

  const std::optional<int64_t> value = parse_integer(word);
  if (!value) return std::nullopt;
  if (wanted == Tag::Long) return Constant::of_long(*value);
  if (!std::in_range<int32_t>(*value) && !(hexadecimal && std::in_range<uint32_t>(*value))) return std::nullopt;
  return Constant::of_int(static_cast<int32_t>(*value));
}

}  // namespace heddle::classfile
