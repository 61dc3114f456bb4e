// The native methods of Threads.java and Preloaded.java.

#include <cstdio>
#include <semaphore>
#include <thread>

#include "tests/jni/support.hpp"

namespace {

JavaVM* vm = nullptr;
__thread jint local = 0;
std::counting_semaphore<> gate(0);

jint attachment() {
  void* env = nullptr;
  return vm->GetEnv(&env, JNI_VERSION_10);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

jint JNI_OnLoad(JavaVM* loader, void* /*reserved*/) {
  vm = loader;
  local = 7;
  return JNI_VERSION_10;
}

void Java_Threads_setLocal(JNIEnv* /*env*/, jclass /*type*/, jint value) { local = value; }
jint Java_Threads_getLocal(JNIEnv* /*env*/, jclass /*type*/) { return local; }
void Java_Threads_block(JNIEnv* /*env*/, jclass /*type*/) { gate.acquire(); }
void Java_Threads_release(JNIEnv* /*env*/, jclass /*type*/) { gate.release(); }
jint Java_Threads_detach(JNIEnv* /*env*/, jclass /*type*/) { return vm->DetachCurrentThread(); }

/// The new thread detaches with `lock` held, and with whatever `body` throws still pending.
jintArray Java_Threads_runAttached(JNIEnv* env, jclass /*type*/, jobject body, jstring name, jobject group,
                                   jboolean daemon, jobject lock) {
  const char* text = name == nullptr ? nullptr : env->GetStringUTFChars(name, nullptr);
  JavaVMAttachArgs arguments{JNI_VERSION_10, const_cast<char*>(text), env->NewGlobalRef(group)};
  body = env->NewGlobalRef(body);
  lock = env->NewGlobalRef(lock);
  jint before = 0;
  jint during = 0;
  jint after = 0;
  std::thread([&] {
    before = attachment();
    JNIEnv* own = nullptr;
    const auto attach = daemon == JNI_TRUE ? &JavaVM::AttachCurrentThreadAsDaemon : &JavaVM::AttachCurrentThread;
    (vm->*attach)(reinterpret_cast<void**>(&own), &arguments);
    during = attachment();
    own->MonitorEnter(lock);
    run(own, body);
    vm->DetachCurrentThread();
    after = attachment();
  }).join();
  return int_array(env, {before, during, after});
}

void Java_Preloaded_print(JNIEnv* /*env*/, jclass /*type*/, jint value) { std::printf("%d\n", value + local); }

}  // extern "C"
#pragma GCC visibility pop
