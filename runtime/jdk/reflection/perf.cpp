// jdk.internal.perf.Perf. Heddle shares no counters with other processes, so each is an ordinary buffer.

#include <algorithm>
#include <cstring>

#include "runtime/execution/known.hpp"
#include "runtime/jdk/natives.hpp"
#include "runtime/jdk/reflection/natives.hpp"

namespace heddle::runtime {
namespace {

constinit KnownMethod allocate_buffer{"java/nio/ByteBuffer", "allocate"};
constinit KnownField<Array*> buffer_bytes{"java/nio/ByteBuffer", "hb"};
constinit KnownMethod nano_time{"java/lang/System", "nanoTime"};

Object* create_long(Thread& thread, Handle /*perf*/, Handle name, int32_t /*variability*/, int32_t /*units*/,
                    int64_t value) {
  require_non_null(thread, name);
  auto* buffer = allocate_buffer.call<Object*>(thread, int32_t{sizeof value});
  std::memcpy(buffer_bytes.get(buffer)->data<uint8_t>(), &value, sizeof value);
  return buffer;
}

Object* create_byte_array(Thread& thread, Handle /*perf*/, Handle name, int32_t /*variability*/, int32_t /*units*/,
                          Handle value, int32_t max_length) {
  require_non_null(thread, name);
  require_non_null(thread, value);
  auto* buffer = allocate_buffer.call<Object*>(thread, max_length);
  std::copy_n(value.array()->data<uint8_t>(), std::min(value.array()->length, max_length),
              buffer_bytes.get(buffer)->data<uint8_t>());
  return buffer;
}

template <typename... Arguments>
Object* attach(Thread& thread, Handle /*perf*/, Arguments... /*process*/) {
  throw_new(thread, "java/io/IOException", "Heddle cannot attach to the performance counters of a VM");
}

int64_t counter(Thread& thread, Handle /*perf*/) { return nano_time.call<int64_t>(thread); }
int64_t frequency(Handle /*perf*/) { return 1'000'000'000; }

}  // namespace

void add_perf_natives() {
  add_natives("jdk/internal/perf/Perf", {
                                            nothing("registerNatives"),
                                            native<create_long>("createLong"),
                                            native<create_byte_array>("createByteArray"),
                                            native<attach<Handle, int32_t, int32_t>>("attach(Ljava/lang/String;II)"),
                                            native<attach<int32_t>>("attach0"),
                                            native<counter>("highResCounter"),
                                            leaf<frequency>("highResFrequency"),
                                        });
}

}  // namespace heddle::runtime
