#pragma once

#include <jni.h>

#include <initializer_list>

inline jintArray int_array(JNIEnv* env, std::initializer_list<jint> values) {
  const auto length = static_cast<jsize>(values.size());
  jintArray array = env->NewIntArray(length);
  env->SetIntArrayRegion(array, 0, length, values.begin());
  return array;
}

inline void run(JNIEnv* env, jobject runnable) {
  env->CallVoidMethod(runnable, env->GetMethodID(env->FindClass("java/lang/Runnable"), "run", "()V"));
}
