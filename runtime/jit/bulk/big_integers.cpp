// BigInteger's products, in 64-bit limbs and a column at a time. The library keeps ints, the most significant first.

#include <algorithm>
#include <array>

#include "runtime/jit/bulk/attempts.hpp"

namespace heddle::runtime::jit::bulk {
namespace {

__extension__ using Uint128 = unsigned __int128;

/// A product of this size takes a few microseconds. The library splits larger ones, unless a factor is short.
constexpr int32_t kMostInts = 128;

/// The least significant first.
struct Limbs {
  /// Returns false if the attempt must decline.
  bool read(Ref array, int32_t int_count) {
    const auto* ints = elements<uint32_t>(array, 0, int_count);
    if (ints == nullptr || int_count == 0 || int_count > kMostInts) return false;
    for (count = 0; int_count > 1; int_count -= 2)
      at[count++] = uint64_t{ints[int_count - 2]} << 32 | ints[int_count - 1];
    if (int_count == 1) at[count++] = ints[0];
    return true;
  }

  std::array<uint64_t, kMostInts / 2> at;
  int32_t count = 0;
};

/// Drops the part that lies beyond the number.
void write_limb(uint32_t* ints, int32_t int_count, int32_t index, uint64_t limb) {
  const int32_t low = int_count - 1 - 2 * index;
  if (low >= 0) ints[low] = static_cast<uint32_t>(limb);
  if (low >= 1) ints[low - 1] = static_cast<uint32_t>(limb >> 32);
}

/// The sum of one column's products and the carry into it.
class Column {
 public:
  void add(uint64_t a, uint64_t b) { top_ += __builtin_add_overflow(sum_, Uint128{a} * b, &sum_) ? 1 : 0; }

  /// Adds `a[i] * b[column - i]` for each i in the range.
  void add(const Limbs& a, const Limbs& b, int32_t column, int32_t first, int32_t end) {
#pragma GCC unroll 2
    for (ptrdiff_t i = first; i < end; i++) add(a.at[i], b.at[column - i]);
  }

  void add_whole(const Limbs& a, const Limbs& b, int32_t column) {
    const int32_t first = std::max(0, column - b.count + 1);
    if (&a != &b) return add(a, b, column, first, std::min(column + 1, a.count));
    // In a square, all but the middle product come twice.
    Column half;
    half.add(a, a, column, first, (column + 1) / 2);
    for (int i = 0; i < 2; i++) top_ += half.top_ + (__builtin_add_overflow(sum_, half.sum_, &sum_) ? 1 : 0);
    if (column % 2 == 0) add(a.at[column / 2], a.at[column / 2]);
  }

  /// Returns the column's limb, and keeps the carry for the next.
  uint64_t next() {
    const auto limb = static_cast<uint64_t>(sum_);
    sum_ = sum_ >> 64 | Uint128{std::exchange(top_, 0)} << 64;
    return limb;
  }

 private:
  Uint128 sum_ = 0;
  uint64_t top_ = 0;
};

[[gnu::flatten]] int64_t write_product(const Limbs& a, const Limbs& b, Ref product, int32_t int_count) {
  auto* ints = elements<uint32_t>(product, 0, int_count);
  if (ints == nullptr) return kDeclined;
  Column sum;
  for (int32_t column = 0; column < a.count + b.count; column++) {
    sum.add_whole(a, b, column);
    write_limb(ints, int_count, column, sum.next());
  }
  return 0;
}

int64_t multiply(Ref x, int32_t x_count, Ref y, int32_t y_count, Ref product) {
  Limbs a;
  Limbs b;
  return a.read(x, x_count) && b.read(y, y_count) ? write_product(a, b, product, x_count + y_count) : kDeclined;
}

int64_t square(Ref x, int32_t count, Ref product, int32_t product_count) {
  Limbs a;
  return a.read(x, count) && product_count == 2 * count ? write_product(a, a, product, product_count) : kDeclined;
}

}  // namespace

std::span<const BulkOperation> big_integers() {
  constexpr std::string_view kBigInteger = "java/math/BigInteger";
  static const BulkOperation kOperations[] = {
      {kBigInteger, "implMultiplyToLen", "([II[II[I)", address(multiply), true},
      {kBigInteger, "implSquareToLen", "([II[II)", address(square), true},
  };
  return kOperations;
}

}  // namespace heddle::runtime::jit::bulk
