// The library's quicksort of ints, longs and reals mispredicts every other comparison. This one has no branch that
// depends on an element. The library has checked the range, and has set aside any NaN and negative zero.

#include "runtime/jdk/natives/sorting.hpp"

#include <algorithm>
#include <bit>

#include "runtime/execution/known.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/jdk/natives.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kQuicksort = "java/util/DualPivotQuicksort";
constexpr int32_t kMostInserted = 12;
constexpr int32_t kLeastMerged = 64;
constexpr int32_t kLeastForked = 4096;
/// Compared between two polls.
constexpr int32_t kChunk = 2048;

constinit KnownMethod fork_part{"java/util/DualPivotQuicksort$Sorter", "forkSorter"};
constinit KnownMethod merge_ints{kQuicksort, "tryMergeRuns", "(Ljava/util/DualPivotQuicksort$Sorter;[III)Z"};
constinit KnownMethod merge_longs{kQuicksort, "tryMergeRuns", "(Ljava/util/DualPivotQuicksort$Sorter;[JII)Z"};
constinit KnownMethod merge_floats{kQuicksort, "tryMergeRuns", "(Ljava/util/DualPivotQuicksort$Sorter;[FII)Z"};
constinit KnownMethod merge_doubles{kQuicksort, "tryMergeRuns", "(Ljava/util/DualPivotQuicksort$Sorter;[DII)Z"};

/// No index depends on the elements being in order, so a thread that writes them meanwhile does no harm.
template <typename T>
class Quicksort {
 public:
  /// `task` is null unless the sort is parallel.
  Quicksort(Thread& thread, Handle task, Handle array, int32_t most_depth)
      : thread_(thread), task_(task), array_(array), most_depth_(most_depth) {}

  /// With `follows_pivot`, the element before the range is no greater than any in it.
  void sort(int32_t low, int32_t high, int32_t depth, bool follows_pivot) {
    for (; high - low > kMostInserted; follows_pivot = true) {
      if (++depth > most_depth_) return sort_as_heap(low, high);
      choose_pivot(low, high);
      const T pivot = data()[low];
      if (follows_pivot && data()[low - 1] == pivot) {
        low = partition(low, high, [=](T value) { return value <= pivot; });
        continue;
      }
      const int32_t middle = partition(low + 1, high, [=](T value) { return value < pivot; }) - 1;
      std::swap(data()[low], data()[middle]);
      task_&& middle - low >= kLeastForked ? fork_part.call(thread_, task_, depth, low, middle)
                                           : sort(low, middle, depth, follows_pivot);
      low = middle + 1;
    }
    insert_each(data() + low, high - low);
  }

 private:
  /// Stale after a poll.
  T* data() const { return array_.array()->template data<T>(); }

  static void order(T& a, T& b) {
    const T first = a;
    const T second = b;
    a = second < first ? second : first;
    b = first < second ? second : first;
  }

  static void insert_each(T* values, int32_t count) {
    for (int32_t end = 1; end < count; end++) {
      for (int32_t i = end; i > 0; i--) order(values[i - 1], values[i]);
    }
  }

  /// Moves the median of three to the start.
  void choose_pivot(int32_t low, int32_t high) {
    const int32_t quarter = (high - low) / 4;
    T* middle = data() + low + 2 * quarter;
    order(middle[-quarter], middle[0]);
    order(middle[0], middle[quarter]);
    order(middle[-quarter], middle[0]);
    std::swap(data()[low], middle[0]);
  }

  /// Returns the end of the elements that come first.
  template <typename Predicate>
  int32_t partition(int32_t low, int32_t high, Predicate comes_first) {
    ptrdiff_t boundary = low;
    for (ptrdiff_t next = low; next < high;) {
      threading::poll(thread_);
      T* values = data();
#pragma GCC unroll 4
      for (const ptrdiff_t end = std::min<ptrdiff_t>(high, next + kChunk); next < end; next++) {
        const T value = values[next];
        values[next] = std::exchange(values[boundary], value);
        boundary += comes_first(value) ? 1 : 0;
      }
    }
    return static_cast<int32_t>(boundary);
  }

  /// For an input that keeps giving bad pivots.
  [[gnu::noinline]] void sort_as_heap(int32_t low, int32_t high) {
    for (int32_t last = low; last < high; last++) {
      threading::poll(thread_);
      std::push_heap(data() + low, data() + last + 1);
    }
    for (int32_t end = high; end > low; end--) {
      threading::poll(thread_);
      std::pop_heap(data() + low, data() + end);
    }
  }

  Thread& thread_;
  Handle task_;
  Handle array_;
  int32_t most_depth_;
};

/// The library still merges an input that is a few sorted runs.
template <typename T, KnownMethod& Merge>
void sort(Thread& thread, Handle task, Handle array, int32_t depth, int32_t low, int32_t high) {
  const T* values = array.array()->data<T>();
  if (high - low < kLeastMerged ? high - low > kMostInserted && std::is_sorted(values + low, values + high)
                                : depth == 0 && Merge.call<bool>(thread, task, array, low, high - low)) {
    return;
  }
  const auto levels = static_cast<int32_t>(std::bit_width(static_cast<uint32_t>(array.array()->length)));
  Quicksort<T>(thread, task, array, 3 * levels).sort(low, high, depth, false);
}

}  // namespace

void add_sorting_natives() {
  add_natives(kQuicksort, {native<sort<int32_t, merge_ints>>("sort(Ljava/util/DualPivotQuicksort$Sorter;[I"),
                           native<sort<int64_t, merge_longs>>("sort(Ljava/util/DualPivotQuicksort$Sorter;[J"),
                           native<sort<float, merge_floats>>("sort(Ljava/util/DualPivotQuicksort$Sorter;[F"),
                           native<sort<double, merge_doubles>>("sort(Ljava/util/DualPivotQuicksort$Sorter;[D")});
}

}  // namespace heddle::runtime
