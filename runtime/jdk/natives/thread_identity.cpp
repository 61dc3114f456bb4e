// Thread ids and the root thread container, from JDK 21. The library keeps each in memory that all workers would write
// for every thread, which costs more than starting one does.

#include <array>
#include <atomic>

#include "runtime/execution/known.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/natives/threads.hpp"
#include "threading/safepoint.hpp"

namespace heddle::runtime {
namespace {

/// Ids up to this rise in the order of creation. Later ones rise on each worker.
constexpr int64_t kOrderedIds = 1 << 16;
constexpr int64_t kIdBlock = 64;

struct alignas(threading::kCacheLine) IdBlock {
  int64_t next = 0;
  int64_t end = 0;
};

/// The library gives the main thread 1, and takes this counter to be past it.
alignas(threading::kCacheLine) HEDDLE_SAVED std::atomic<int64_t> unclaimed_id = 3;
/// For the first workers. Any others draw each id from the counter.
constinit std::array<IdBlock, 64> id_blocks;

int64_t next_id(Thread& thread) {
  if (thread.worker().index() >= id_blocks.size()) return unclaimed_id++;
  IdBlock& block = id_blocks[thread.worker().index()];
  if (block.next == block.end) {
    const int64_t count = block.end < kOrderedIds ? 1 : kIdBlock;
    block.next = unclaimed_id.fetch_add(count);
    block.end = block.next + count;
  }
  return block.next++;
}

constinit KnownField<Object*> thread_container{"java/lang/Thread", "container"};
constinit KnownMethod stream_of{"java/util/Arrays", "stream", "([Ljava/lang/Object;)Ljava/util/stream/Stream;"};

/// The threads that belong to no other container, read off the VM's own lists.
Array* members_of_root(Thread& thread, Handle root) {
  return array_of_threads(thread, [&](std::vector<Ref>& members) {
    threading::stop_the_world(thread, threading::Cause::ThreadDump, [&] {
      for_each_thread([&](const Thread& other) {
        if (!other.object) return;
        Object* container = thread_container.get(other.object.get());
        if (container == nullptr || container == root.get()) members.push_back(other.object);
      });
    });
  });
}

Object* stream_members(Thread& thread, Handle root) {
  return stream_of.call<Object*>(thread, Local(thread, members_of_root(thread, root)));
}

int64_t count_members(Thread& thread, Handle root) { return members_of_root(thread, root)->length; }

}  // namespace

void add_thread_identity_natives() {
  // Only `next` would use that address.
  add_natives("java/lang/Thread", {leaf<[] { return int64_t{0}; }>("getNextThreadIdOffset")});
  add_natives("java/lang/Thread$ThreadIdentifiers", {leaf<next_id>("next")});
  add_natives("jdk/internal/vm/ThreadContainers$RootContainer$TrackingRootContainer",
              {
                  leaf<[](Object* /*root*/, Object* /*member*/) {}>("onStart"),
                  leaf<[](Object* /*root*/, Object* /*member*/) {}>("onExit"),
                  native<count_members>("threadCount"),
                  native<stream_members>("threads"),
              });
}

}  // namespace heddle::runtime
