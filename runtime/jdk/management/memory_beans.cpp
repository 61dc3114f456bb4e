// The memory, pool and collector beans. There are two pools, each with one manager: the heap and the metadata.

#include "runtime/classes/loader.hpp"
#include "runtime/classes/loading.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/monitors.hpp"
#include "runtime/execution/objects.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "runtime/jdk/management/collection_log.hpp"
#include "runtime/jdk/management/natives.hpp"
#include "runtime/jdk/natives.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime {
namespace {

constexpr std::string_view kHelper = "sun/management/ManagementFactoryHelper";
constexpr std::string_view kExtendedCollector = "com/sun/management/internal/GarbageCollectorExtImpl";
constinit KnownClass helper_class{kHelper};
constinit KnownMethod create_pool{kHelper, "createMemoryPool"};
constinit KnownMethod create_manager{kHelper, "createMemoryManager"};
constinit KnownMethod create_collector{kHelper, "createGarbageCollector"};
constinit KnownMethod create_extended_collector{kExtendedCollector, "createGarbageCollector"};
constinit KnownMethod info_builder_of{kExtendedCollector, "getGcInfoBuilder"};
constinit KnownMethod send_notification{kExtendedCollector, "createGCNotification"};
constinit KnownMethod current_time_ms{"java/lang/System", "currentTimeMillis"};
constinit KnownClass pool_interface{"java/lang/management/MemoryPoolMXBean"};
constinit KnownClass manager_interface{"java/lang/management/MemoryManagerMXBean"};
constinit KnownClass usage_class{"java/lang/management/MemoryUsage"};
constinit KnownMethod usage_constructor{"java/lang/management/MemoryUsage", "<init>", "(JJJJ)V"};
constinit KnownMethod info_constructor{
    "com/sun/management/GcInfo", "<init>",
    "(Lcom/sun/management/internal/GcInfoBuilder;JJJ[Ljava/lang/management/MemoryUsage;"
    "[Ljava/lang/management/MemoryUsage;[Ljava/lang/Object;)V"};

/// What the beans give for a size with no limit, and for a threshold that cannot be set.
constexpr int64_t kUndefined = -1;

/// The beans of the heap, or of the metadata. The first call of `make_beans` sets them.
struct Area {
  Handle pool;
  Handle manager;
};
Area heap_area;
Area metadata_area;

CollectionLog& collections() {
  static auto& log = *new CollectionLog;  // Never destroyed: fibers run while the process exits.
  return log;
}

Handle keep_forever(Object* object) { return Handle(boot_loader().add_root(object)); }

void make_beans(Thread& thread) {
  const Synchronized once(thread, helper_class.get(thread).mirror());
  if (metadata_area.manager) return;
  collections().start_recording();
  const bool extended = try_load_class(thread, boot_loader(), kExtendedCollector) != nullptr;
  Local name(thread, new_string(thread, "Heap"));
  heap_area.pool = keep_forever(create_pool.call<Object*>(thread, name, true, kUndefined, kUndefined));
  name.set(new_string(thread, vm_options().gc.collector));
  heap_area.manager =
      keep_forever((extended ? create_extended_collector : create_collector).call<Object*>(thread, name, nullptr));
  name.set(new_string(thread, "Metaspace"));
  metadata_area.pool = keep_forever(create_pool.call<Object*>(thread, name, false, kUndefined, kUndefined));
  name.set(new_string(thread, "Metaspace Manager"));
  metadata_area.manager = keep_forever(create_manager.call<Object*>(thread, name));
}

/// Whether a pool or a manager is the heap's.
bool is_of_heap(Handle bean) { return bean.ref() == heap_area.pool.ref() || bean.ref() == heap_area.manager.ref(); }

template <Handle Area::*Role, KnownClass& Type>
Array* all_beans(Thread& thread) {
  make_beans(thread);
  return make_array(thread, Type.get(thread), 2,
                    [](size_t i) { return ((i == 0 ? heap_area : metadata_area).*Role).get(); });
}

template <Handle Area::*Role, KnownClass& Type>
Array* partners_of(Thread& thread, Handle bean) {
  const Area& area = is_of_heap(bean) ? heap_area : metadata_area;
  return make_array(thread, Type.get(thread), 1, [&](size_t /*i*/) { return (area.*Role).get(); });
}

Object* new_usage(Thread& thread, const MemorySample& sample, bool of_heap) {
  if (!of_heap) return usage_constructor.construct(thread, int64_t{0}, sample.metadata, sample.metadata, kUndefined);
  return usage_constructor.construct(thread, vm_options().gc.initial_heap, sample.heap_used, sample.heap_capacity,
                                     vm.heap->max_capacity());
}

Object* area_usage(Thread& thread, Handle /*bean*/, bool of_heap) {
  return new_usage(thread, MemorySample::now(), of_heap);
}
Object* pool_usage(Thread& thread, Handle pool) { return new_usage(thread, MemorySample::now(), is_of_heap(pool)); }
Object* peak_usage(Thread& thread, Handle pool) { return new_usage(thread, collections().peak(), is_of_heap(pool)); }

void reset_peak(Handle pool) {
  if (is_of_heap(pool)) {
    collections().reset_heap_peak();
  } else {
    collections().reset_metadata_peak();
  }
}

Object* usage_after_collection(Thread& thread, Handle pool) {
  if (!is_of_heap(pool)) return nullptr;
  return new_usage(thread, collections().latest().value_or(CollectionRecord()).after, true);
}

int64_t collection_count(Handle /*collector*/) { return static_cast<int64_t>(vm.heap->statistics().collections); }
int64_t collection_time_ms(Handle /*collector*/) { return collection_time_ns() / threading::kMillisecond; }

/// One for each pool, in the order of `all_beans`.
Array* new_usages(Thread& thread, const MemorySample& sample) {
  return make_array(thread, usage_class.get(thread), 2, [&](size_t i) { return new_usage(thread, sample, i == 0); });
}

Object* new_collection_info(Thread& thread, const CollectionRecord& record, Handle builder) {
  const Local before(thread, new_usages(thread, record.before));
  const Local after(thread, new_usages(thread, record.after));
  const Local attributes(thread, new_array_of(thread, object_class.get(thread), 0));
  return info_constructor.construct(thread, builder, record.number, record.start_ms, record.end_ms, before, after,
                                    attributes);
}

Object* latest_collection(Thread& thread, Handle builder, Handle /*collector*/, int32_t /*attribute_count*/,
                          Handle /*values*/, Handle /*types*/, Handle /*before*/, Handle /*after*/) {
  const std::optional<CollectionRecord> record = collections().latest();
  return record ? new_collection_info(thread, *record, builder) : nullptr;
}

// A collection has no attributes beyond those that every GcInfo has.
int32_t attribute_count(Handle /*builder*/, Handle /*collector*/) { return 0; }
void describe_attributes(Handle /*builder*/, Handle /*collector*/, int32_t /*count*/, Handle /*names*/,
                         Handle /*types*/, Handle /*descriptions*/) {}

void announce(Thread& thread, const CollectionRecord& record) {
  const Local builder(thread, info_builder_of.call<Object*>(thread, heap_area.manager));
  const Local info(thread, new_collection_info(thread, record, builder));
  const Local name(thread, new_string(thread, vm_options().gc.collector));
  const Local action(thread, new_string(thread, record.was_whole ? "end of major GC" : "end of minor GC"));
  const Local cause(thread, new_string(thread, record.was_requested ? "System.gc()" : "Allocation Failure"));
  const auto timestamp = current_time_ms.call<int64_t>(thread);
  send_notification.call(thread, heap_area.manager, timestamp, name, action, cause, info);
}

/// Listeners run in a thread of their own, since a collection may come at any allocation.
void announce_collections(Thread& thread) {
  create_thread_object(thread, "Notification Thread", nullptr, true);
  for (;;) {
    std::optional<CollectionRecord> record;
    threading::wait_until(thread, threading::WaitReason::Service, threading::Deadline::never(),
                          [&] { return record || (record = collections().take_queued()); });
    // Nobody is there to catch what a listener throws, and the other collections must still be announced.
    if (!attempt([&] { announce(thread, *record); })) {
      fmt::print(stderr, "heddle: a listener for collections threw {}\n", describe_throwable(take_exception(thread)));
    }
  }
}

void enable_notifications(Thread& thread, Handle /*bean*/, Handle /*collector*/, bool enabled) {
  static Thread* announcer = nullptr;
  const Synchronized once(thread, helper_class.get(thread).mirror());
  if (announcer == nullptr) {
    announcer = new Thread(announce_collections);
    start_thread(*announcer);
  }
  collections().set_listener(enabled ? announcer : nullptr);
}

}  // namespace

void add_memory_bean_natives() {
  add_root_source(collections());
  add_natives("sun/management/MemoryImpl",
              {
                  native<all_beans<&Area::pool, pool_interface>>("getMemoryPools0"),
                  native<all_beans<&Area::manager, manager_interface>>("getMemoryManagers0"),
                  native<area_usage>("getMemoryUsage0"),
              });
  add_natives("sun/management/MemoryManagerImpl",
              {native<partners_of<&Area::pool, pool_interface>>("getMemoryPools0")});
  add_natives("sun/management/MemoryPoolImpl",
              {
                  native<partners_of<&Area::manager, manager_interface>>("getMemoryManagers0"),
                  native<pool_usage>("getUsage0"),
                  native<peak_usage>("getPeakUsage0"),
                  native<usage_after_collection>("getCollectionUsage0"),
                  leaf<reset_peak>("resetPeakUsage0"),
              });
  add_natives("sun/management/GarbageCollectorImpl", {
                                                         leaf<collection_count>("getCollectionCount"),
                                                         leaf<collection_time_ms>("getCollectionTime"),
                                                     });
  add_natives("com/sun/management/internal/GcInfoBuilder", {
                                                               leaf<attribute_count>("getNumGcExtAttributes"),
                                                               leaf<describe_attributes>("fillGcAttributeInfo"),
                                                               native<latest_collection>("getLastGcInfo0"),
                                                           });
  add_natives(kExtendedCollector, {native<enable_notifications>("setNotificationEnabled")});
}

}  // namespace heddle::runtime
