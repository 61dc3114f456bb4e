// The native methods of Functions.java.

#include <array>
#include <cstdarg>
#include <numeric>
#include <string>
#include <vector>

#include "tests/jni/support.hpp"

namespace {

constexpr const char* kDescribe = "(ZBCSIJFDLjava/lang/Object;)Ljava/lang/String;";

std::string text_of(JNIEnv* env, jstring string) {
  const char* characters = env->GetStringUTFChars(string, nullptr);
  std::string text = characters;
  env->ReleaseStringUTFChars(string, characters);
  return text;
}

jobjectArray object_array(JNIEnv* env, std::initializer_list<jobject> values) {
  jobjectArray array =
      env->NewObjectArray(static_cast<jsize>(values.size()), env->FindClass("java/lang/Object"), nullptr);
  jsize index = 0;
  for (jobject value : values) env->SetObjectArrayElement(array, index++, value);
  return array;
}

jobject spell(JNIEnv* env, int number) { return env->NewStringUTF(std::to_string(number).c_str()); }

void collect(JNIEnv* env) {
  jclass system = env->FindClass("java/lang/System");
  env->CallStaticVoidMethod(system, env->GetStaticMethodID(system, "gc", "()V"));
}

jobject call_with_list(JNIEnv* env, jclass type, jmethodID method, ...) {
  va_list arguments;
  va_start(arguments, method);
  jobject result = env->CallStaticObjectMethodV(type, method, arguments);
  va_end(arguments);
  return result;
}

jint answer(JNIEnv* /*env*/, jclass /*type*/) { return 42; }

jint register_answer(JNIEnv* env, jclass type, std::string name) {
  std::string descriptor = "()I";
  const JNINativeMethod entry{name.data(), descriptor.data(), reinterpret_cast<void*>(answer)};
  return env->RegisterNatives(type, &entry, 1);
}

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

jint JNI_OnLoad(JavaVM* vm, void* /*reserved*/) {
  JNIEnv* env = nullptr;
  vm->GetEnv(reinterpret_cast<void**>(&env), JNI_VERSION_10);
  register_answer(env, env->FindClass("Functions"), "registered");
  return env->GetVersion();
}

jint Java_Functions_register(JNIEnv* env, jclass type, jstring name) {
  return register_answer(env, type, text_of(env, name));
}
void Java_Functions_unregister(JNIEnv* env, jclass type) { env->UnregisterNatives(type); }
jbyte Java_Functions_over_1loaded__B(JNIEnv* /*env*/, jclass /*type*/, jbyte value) {
  return static_cast<jbyte>(-value);
}
jchar Java_Functions_over_1loaded__C(JNIEnv* /*env*/, jclass /*type*/, jchar value) {
  return static_cast<jchar>(-value);
}
jshort Java_Functions_inRegisters(JNIEnv* /*env*/, jclass /*type*/, jbyte a, jdouble b, jchar c, jfloat d, jlong e,
                                  jshort f, jdouble g, jfloat h) {
  return static_cast<jshort>(a + 3 * c + (e >> 33) + 999 * f + static_cast<int>(b + 5 * d + 25 * g + 125 * h));
}
jdouble Java_Functions_onStack(JNIEnv* /*env*/, jclass /*type*/, jfloat a, jdouble b, jfloat c, jdouble d, jfloat e) {
  return a + 10 * b + 100 * c + 1000 * d + 10000 * e;
}
jboolean Java_Functions__000e9(JNIEnv* /*env*/, jclass /*type*/) { return 2; }

jfloat Java_Functions_over_1loaded___3FLjava_lang_String_2(JNIEnv* env, jclass /*type*/, jfloatArray values,
                                                           jstring /*text*/) {
  return static_cast<jfloat>(env->GetArrayLength(values)) / 2;
}

jint Java_Functions_recurse(JNIEnv* env, jclass type, jint depth) {
  return depth == 0 ? 0
                    : 1 + env->CallStaticIntMethod(type, env->GetStaticMethodID(type, "recurse", "(I)I"), depth - 1);
}

jobject Java_Functions_forward(JNIEnv* env, jclass type, jint form, jboolean z, jbyte b, jchar c, jshort s, jint i,
                               jlong j, jfloat f, jdouble d, jobject l) {
  jmethodID describe = env->GetStaticMethodID(type, "describe", kDescribe);
  const std::array<jvalue, 9> values{
      {{.z = z}, {.b = b}, {.c = c}, {.s = s}, {.i = i}, {.j = j}, {.f = f}, {.d = d}, {.l = l}}};
  if (form == 0) return env->CallStaticObjectMethod(type, describe, z, b, c, s, i, j, f, d, l);
  if (form == 1) return call_with_list(env, type, describe, z, b, c, s, i, j, f, d, l);
  if (form == 2) return env->CallStaticObjectMethodA(type, describe, values.data());
  jclass base = env->FindClass("Functions$Base");
  jobject made =
      env->NewObjectA(base, env->GetMethodID(base, "<init>", "(ZBCSIJFDLjava/lang/Object;)V"), values.data());
  return env->GetObjectField(made, env->GetFieldID(base, "l", "Ljava/lang/Object;"));
}

jintArray Java_Functions_dispatch(JNIEnv* env, jclass /*type*/, jobject receiver) {
  jclass base = env->GetSuperclass(env->GetObjectClass(receiver));
  jmethodID kind = env->GetMethodID(base, "kind", "()I");
  jmethodID supply = env->GetMethodID(env->FindClass("java/util/function/IntSupplier"), "getAsInt", "()I");
  return int_array(
      env, {env->CallNonvirtualIntMethod(receiver, base, kind), env->CallIntMethod(receiver, kind),
            env->CallIntMethod(receiver, supply), env->IsInstanceOf(receiver, base), env->IsInstanceOf(nullptr, base)});
}

void Java_Functions_fill(JNIEnv* env, jclass /*type*/, jobject target) {
  jclass base = env->GetObjectClass(target);
  const auto lower = [&](const char* name, const char* descriptor, auto get, auto set) {
    jfieldID field = env->GetFieldID(base, name, descriptor);
    (env->*set)(target, field, (env->*get)(target, field) - 3);
  };
  lower("b", "B", &JNIEnv::GetByteField, &JNIEnv::SetByteField);
  lower("c", "C", &JNIEnv::GetCharField, &JNIEnv::SetCharField);
  lower("s", "S", &JNIEnv::GetShortField, &JNIEnv::SetShortField);
  lower("i", "I", &JNIEnv::GetIntField, &JNIEnv::SetIntField);
  lower("j", "J", &JNIEnv::GetLongField, &JNIEnv::SetLongField);
  lower("f", "F", &JNIEnv::GetFloatField, &JNIEnv::SetFloatField);
  lower("d", "D", &JNIEnv::GetDoubleField, &JNIEnv::SetDoubleField);
  env->SetBooleanField(target, env->GetFieldID(base, "z", "Z"), JNI_TRUE);
  env->SetObjectField(target, env->GetFieldID(base, "l", "Ljava/lang/Object;"), base);
  jfieldID counter = env->GetStaticFieldID(base, "counter", "J");
  env->SetStaticLongField(base, counter, env->GetStaticLongField(base, counter) + (jlong{1} << 40));
}

jobject Java_Functions_allocate(JNIEnv* env, jclass /*type*/, jclass wanted) { return env->AllocObject(wanted); }
jclass Java_Functions_find(JNIEnv* env, jclass /*type*/, jstring name) {
  return env->FindClass(text_of(env, name).c_str());
}

void Java_Functions_findMember(JNIEnv* env, jclass /*type*/, jstring name, jstring descriptor) {
  jclass base = env->FindClass("Functions$Base");
  const std::string signature = text_of(env, descriptor);
  if (signature.starts_with('(')) {
    env->GetMethodID(base, text_of(env, name).c_str(), signature.c_str());
  } else {
    env->GetFieldID(base, text_of(env, name).c_str(), signature.c_str());
  }
}

jclass Java_Functions_define(JNIEnv* env, jclass /*type*/, jobject loader, jbyteArray array) {
  jbyte* bytes = env->GetByteArrayElements(array, nullptr);
  jclass defined = env->DefineClass(nullptr, loader, bytes, env->GetArrayLength(array));
  env->ReleaseByteArrayElements(array, bytes, JNI_ABORT);
  return defined;
}

jobject Java_Functions_describeClass(JNIEnv* env, jclass /*type*/, jclass subject) {
  return object_array(env, {env->GetSuperclass(subject), env->GetModule(subject),
                            spell(env, env->IsAssignableFrom(subject, env->FindClass("java/io/Serializable")))});
}

jobject Java_Functions_reflectAgain(JNIEnv* env, jclass /*type*/, jobject member) {
  jclass base = env->FindClass("Functions$Base");
  if (env->IsInstanceOf(member, env->FindClass("java/lang/reflect/Field")) == JNI_TRUE) {
    return env->ToReflectedField(base, env->FromReflectedField(member), JNI_FALSE);
  }
  return env->ToReflectedMethod(base, env->FromReflectedMethod(member), JNI_FALSE);
}

jobject Java_Functions_strings(JNIEnv* env, jclass /*type*/, jstring text) {
  const jsize length = env->GetStringLength(text);
  const jchar* characters = env->GetStringChars(text, nullptr);
  jstring copied = env->NewString(characters, length);
  env->ReleaseStringChars(text, characters);
  characters = env->GetStringCritical(text, nullptr);
  const std::vector<jchar> critical(characters, characters + length);
  env->ReleaseStringCritical(text, characters);
  return object_array(env,
                      {copied, env->NewString(critical.data(), length), env->NewStringUTF(text_of(env, text).c_str()),
                       spell(env, length), spell(env, env->GetStringUTFLength(text))});
}

jstring Java_Functions_substring(JNIEnv* env, jclass /*type*/, jstring text, jint start, jint length) {
  std::vector<jchar> units(length);
  env->GetStringRegion(text, start, length, units.data());
  if (env->ExceptionCheck() == JNI_TRUE) return nullptr;
  std::string bytes(3 * length + 1, '?');
  env->GetStringUTFRegion(env->NewString(units.data(), length), 1, length - 1, bytes.data());
  return env->NewStringUTF(bytes.c_str());
}

void Java_Functions_change(JNIEnv* env, jclass /*type*/, jintArray array) {
  jint* values = env->GetIntArrayElements(array, nullptr);
  values[0] = 1;
  collect(env);
  env->ReleaseIntArrayElements(array, values, JNI_COMMIT);
  values[1] = 2;
  env->ReleaseIntArrayElements(array, values, JNI_ABORT);
  values = env->GetIntArrayElements(array, nullptr);
  values[2] = 3;
  env->ReleaseIntArrayElements(array, values, 0);
  auto* outer = static_cast<jint*>(env->GetPrimitiveArrayCritical(array, nullptr));
  auto* inner = static_cast<jint*>(env->GetPrimitiveArrayCritical(array, nullptr));
  inner[3] = outer[2] + 1;
  env->ReleasePrimitiveArrayCritical(array, outer, JNI_ABORT);
  env->ReleasePrimitiveArrayCritical(array, inner, 0);
}

jlongArray Java_Functions_slice(JNIEnv* env, jclass /*type*/, jlongArray array, jint start, jint length) {
  std::vector<jlong> values(length);
  env->GetLongArrayRegion(array, start, length, values.data());
  if (env->ExceptionCheck() == JNI_TRUE) return nullptr;
  jlongArray slice = env->NewLongArray(length);
  env->SetLongArrayRegion(slice, 0, length, values.data());
  return slice;
}

jobject Java_Functions_store(JNIEnv* env, jclass /*type*/, jobjectArray array, jint index, jobject value) {
  env->SetObjectArrayElement(array, index, value);
  if (env->ExceptionCheck() == JNI_TRUE) return nullptr;
  return env->NewObjectArray(3, env->GetObjectClass(value), env->GetObjectArrayElement(array, index));
}

jintArray Java_Functions_references(JNIEnv* env, jclass /*type*/) {
  env->PushLocalFrame(4);
  jobject strong = env->NewGlobalRef(env->NewIntArray(5));
  jweak kept = env->NewWeakGlobalRef(strong);
  jweak dropped = env->NewWeakGlobalRef(env->NewIntArray(6));
  jobject local = env->PopLocalFrame(env->NewIntArray(7));
  for (int i = 0; i < 1000; i++) env->DeleteLocalRef(env->NewLocalRef(local));
  jobject deleted = env->NewIntArray(8);
  jweak of_deleted = env->NewWeakGlobalRef(deleted);
  env->DeleteLocalRef(deleted);
  collect(env);
  const bool same = env->IsSameObject(strong, kept) == JNI_TRUE && env->GetArrayLength(static_cast<jarray>(kept)) == 5;
  const jint kinds =
      100 * env->GetObjectRefType(local) + 10 * env->GetObjectRefType(strong) + env->GetObjectRefType(kept);
  env->DeleteGlobalRef(strong);
  collect(env);
  return int_array(env, {same, kinds, env->IsSameObject(dropped, nullptr), env->IsSameObject(of_deleted, nullptr),
                         env->IsSameObject(kept, nullptr), env->GetArrayLength(static_cast<jarray>(local)),
                         env->EnsureLocalCapacity(100), env->EnsureLocalCapacity(-1)});
}

jthrowable Java_Functions_catchFrom(JNIEnv* env, jclass /*type*/, jobject body) {
  run(env, body);
  jthrowable thrown = env->ExceptionOccurred();
  env->ExceptionClear();
  env->Throw(thrown);
  thrown = env->ExceptionOccurred();
  env->ExceptionClear();
  collect(env);
  return thrown;
}

/// What follows the throw is allowed while an exception is pending.
void Java_Functions_throwAndCleanUp(JNIEnv* env, jclass /*type*/, jclass thrown, jstring message, jobject lock) {
  jobject global = env->NewGlobalRef(lock);
  env->MonitorEnter(lock);
  env->ThrowNew(thrown, message == nullptr ? nullptr : text_of(env, message).c_str());
  env->MonitorExit(global);
  env->DeleteGlobalRef(global);
  env->DeleteLocalRef(lock);
}

jint Java_Functions_unlock(JNIEnv* env, jclass /*type*/, jobject lock) { return env->MonitorExit(lock); }

jobject Java_Functions_buffer(JNIEnv* env, jclass /*type*/) {
  static std::array<jbyte, 4> bytes{1, 2, 3, 4};
  return env->NewDirectByteBuffer(bytes.data(), bytes.size());
}

jlong Java_Functions_sum(JNIEnv* env, jclass /*type*/, jobject buffer) {
  const auto* bytes = static_cast<const jbyte*>(env->GetDirectBufferAddress(buffer));
  const jlong capacity = env->GetDirectBufferCapacity(buffer);
  return bytes == nullptr ? capacity : std::accumulate(bytes, bytes + capacity, 0);
}

}  // extern "C"
#pragma GCC visibility pop
