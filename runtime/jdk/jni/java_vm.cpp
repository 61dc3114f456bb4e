#include "runtime/jdk/jni/java_vm.hpp"

#include <algorithm>
#include <array>
#include <atomic>

#include "runtime/classes/jdk_facts.hpp"
#include "runtime/execution/known.hpp"
#include "runtime/execution/strings.hpp"
#include "runtime/execution/thread_list.hpp"
#include "runtime/execution/vm_state.hpp"
#include "runtime/jdk/jni/env.hpp"
#include "runtime/jdk/lifecycle.hpp"
#include "threading/scheduler.hpp"

namespace heddle::runtime::jni {
namespace {

/// From 9 on, a JNI version is named for the JDK that brought it.
constexpr jint version_of(int jdk) { return jdk << 16; }

constexpr std::array kVersions{JNI_VERSION_1_1, JNI_VERSION_1_2, JNI_VERSION_1_4, JNI_VERSION_1_6,
                               JNI_VERSION_1_8, version_of(9),   version_of(10),  version_of(19),
                               version_of(20),  version_of(21),  version_of(24)};

constinit KnownMethod next_number_17{"java/lang/Thread", "nextThreadNum"};
constinit KnownMethod next_name_21{"java/lang/Thread", "genThreadName"};

/// As far as the invocation interface knows: a VM that the command runs stays at `NotEmbedded`.
enum class Stage : uint8_t { NotEmbedded, Embedded, ShuttingDown, Destroyed };
std::atomic<Stage> stage = Stage::NotEmbedded;

std::string next_thread_name(Thread& thread) {
  if (jdk().has_virtual_threads) return to_modified_utf8(next_name_21.call<Object*>(thread));
  return fmt::format("Thread-{}", next_number_17.call<int32_t>(thread));
}

/// Returns as the new thread, in the VM and with no java.lang.Thread yet.
Env& attach_os_thread(bool is_daemon) {
  auto thread = std::make_unique<Thread>(Thread::Body());
  thread->is_daemon = is_daemon;
  Env& env = Env::of(*thread);
  attach_thread(*thread);
  static_cast<void>(thread.release());  // The list of threads owns it now.
  return env;
}

jint get_env(JavaVM* /*vm*/, void** result, jint version) noexcept {
  *result = nullptr;
  JNIEnv* env = Env::current();
  if (env == nullptr) return JNI_EDETACHED;
  if (!is_supported_version(version)) return JNI_EVERSION;
  *result = env;
  return JNI_OK;
}

template <bool IsDaemon>
jint attach(JavaVM* java_vm, void** result, void* given) noexcept {
  if (get_env(java_vm, result, JNI_VERSION_1_2) == JNI_OK) return JNI_OK;
  if (!is_running()) return JNI_ERR;
  JavaVMAttachArgs arguments{};
  if (const auto* wanted = static_cast<JavaVMAttachArgs*>(given); wanted && is_supported_version(wanted->version)) {
    arguments = *wanted;
  }
  Env* env = nullptr;
  try {
    env = &attach_os_thread(IsDaemon);
  } catch (const std::bad_alloc&) {
    return JNI_ENOMEM;
  }
  Thread& thread = env->thread;
  const bool has_object = attempt_allocating(thread, [&] {
    const Local group(thread, env->resolve(arguments.group));
    create_thread_object(thread, arguments.name == nullptr ? next_thread_name(thread) : arguments.name, group,
                         IsDaemon);
  });
  if (!has_object) {
    if (thread.object) unbind_thread_object(thread);
    vm.scheduler->detach(thread);
    return JNI_ERR;
  }
  env->enter_native();
  *result = static_cast<JNIEnv*>(env);
  return JNI_OK;
}

/// Takes the caller out of Java, if it is an attached thread with no Java frames.
bool leave_from_native(Env& env) {
  env.leave_native();
  Thread& thread = env.thread;
  if (!thread.frame->is_sentinel()) {
    env.enter_native();
    return false;
  }
  leave_java(thread);
  return true;
}

jint detach(JavaVM* /*vm*/) noexcept {
  Env* env = Env::current();
  if (env == nullptr) return JNI_OK;
  if (!is_running() || !leave_from_native(*env)) return JNI_ERR;
  vm.scheduler->detach(env->thread);
  return JNI_OK;
}

jint destroy(JavaVM* /*vm*/) noexcept {
  if (!is_running()) return JNI_ERR;
  Env* env = Env::current();
  if (env != nullptr && !leave_from_native(*env)) return JNI_ERR;
  Thread& thread = (env != nullptr ? *env : attach_os_thread(false)).thread;
  stage = Stage::ShuttingDown;
  shut_down(thread);
  report_exit();
  stage = Stage::Destroyed;
  vm.scheduler->detach(thread);
  vm.scheduler->stop();
  return JNI_OK;
}

constexpr JNIInvokeInterface_ kFunctions{nullptr,       nullptr, nullptr, destroy,
                                         attach<false>, detach,  get_env, attach<true>};
constinit JavaVM the_vm{&kFunctions};

}  // namespace

JavaVM* java_vm() { return &the_vm; }

bool is_running() { return vm.scheduler != nullptr && stage != Stage::Destroyed; }

bool may_idle() { return stage == Stage::Embedded || stage == Stage::Destroyed; }

jint latest_version() { return *(std::upper_bound(kVersions.begin(), kVersions.end(), version_of(jdk().version)) - 1); }

bool is_supported_version(jint version) {
  // Before there is a VM, its JDK is not known.
  return std::binary_search(kVersions.begin(), kVersions.end(), version) &&
         (jdk().version == 0 || version <= latest_version());
}

JNIEnv* create_java_vm(const Options& options, std::function<void(const Statistics&)> at_exit) {
  stage = Stage::Embedded;
  create_vm(options, std::move(at_exit));
  vm.scheduler->start();
  Env& env = attach_os_thread(false);
  boot(env.thread);
  env.enter_native();
  return &env;
}

}  // namespace heddle::runtime::jni
