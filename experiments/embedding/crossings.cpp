// Times each way of crossing between C++ and Java, in any VM. Crossings.class must be in the current folder.
// Usage: crossings PATH/libjvm.so

#include <dlfcn.h>
#include <jni.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdio>
#include <numeric>

namespace {

constexpr int kCalls = 100'000;
constexpr int kRounds = 10;

jmethodID increment;
jfieldID field;

jint identity(JNIEnv* /*env*/, jclass /*type*/, jint value) { return value; }
jint call_back(JNIEnv* env, jclass type, jint value) { return env->CallStaticIntMethod(type, increment, value); }
jint read_field(JNIEnv* env, jclass type) { return env->GetStaticIntField(type, field); }

jint sum_region(JNIEnv* env, jclass /*type*/, jintArray array) {
  std::array<jint, 16> values{};
  env->GetIntArrayRegion(array, 0, values.size(), values.data());
  return std::accumulate(values.begin(), values.end(), 0);
}

jint sum_critical(JNIEnv* env, jclass /*type*/, jintArray array) {
  const jsize length = env->GetArrayLength(array);
  auto* values = static_cast<jint*>(env->GetPrimitiveArrayCritical(array, nullptr));
  const jint sum = std::accumulate(values, values + length, 0);
  env->ReleasePrimitiveArrayCritical(array, values, 0);
  return sum;
}

jstring echo(JNIEnv* env, jclass /*type*/, jstring text) {
  const char* bytes = env->GetStringUTFChars(text, nullptr);
  jstring copy = env->NewStringUTF(bytes);
  env->ReleaseStringUTFChars(text, bytes);
  return copy;
}

JNINativeMethod native(const char* name, const char* descriptor, auto* function) {
  return {const_cast<char*>(name), const_cast<char*>(descriptor), reinterpret_cast<void*>(function)};
}

double nanoseconds(auto work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::nano>(std::chrono::steady_clock::now() - start).count();
}

void report(const char* name, auto round) {
  double best = nanoseconds(round);
  for (int i = 1; i < kRounds; i++) best = std::min(best, nanoseconds(round));
  std::printf("%-36s %8.1f ns\n", name, best / kCalls);
}

}  // namespace

int main(int argc, char** argv) {
  void* library = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_GLOBAL) : nullptr;
  auto* create = reinterpret_cast<decltype(&JNI_CreateJavaVM)>(dlsym(library, "JNI_CreateJavaVM"));
  if (library == nullptr || create == nullptr) return std::fputs("usage: crossings PATH/libjvm.so\n", stderr), 2;

  JavaVMOption class_path{const_cast<char*>("-Djava.class.path=."), nullptr};
  JavaVMInitArgs arguments{JNI_VERSION_10, 1, &class_path, JNI_FALSE};
  JavaVM* vm = nullptr;
  JNIEnv* env = nullptr;
  const double creation = nanoseconds([&] { create(&vm, reinterpret_cast<void**>(&env), &arguments); });
  jclass type = env != nullptr ? env->FindClass("Crossings") : nullptr;
  if (type == nullptr) return std::fputs("crossings: found no Crossings.class\n", stderr), 1;
  std::printf("%-36s %8.1f ms\n", "create the VM", creation / 1e6);

  const std::array natives{
      native("identity", "(I)I", identity),         native("callBack", "(I)I", call_back),
      native("readField", "()I", read_field),       native("sumRegion", "([I)I", sum_region),
      native("sumCritical", "([I)I", sum_critical), native("echo", "(Ljava/lang/String;)Ljava/lang/String;", echo)};
  env->RegisterNatives(type, natives.data(), natives.size());
  increment = env->GetStaticMethodID(type, "increment", "(I)I");
  field = env->GetStaticFieldID(type, "field", "I");
  jmethodID run = env->GetStaticMethodID(type, "run", "(II)I");

  report("call Java from C++", [&] {
    for (int i = 0; i < kCalls; i++) env->CallStaticIntMethod(type, increment, i);
  });
  int kind = 0;
  for (const char* name :
       {"call an empty native method", "one that calls back", "one that reads a field", "one that copies 16 ints",
        "a critical section on 16 ints", "a critical section on 4,096 ints", "a string in and out"}) {
    report(name, [&] { env->CallStaticIntMethod(type, run, kind, kCalls); });
    kind++;
  }
  return vm->DestroyJavaVM();
}
