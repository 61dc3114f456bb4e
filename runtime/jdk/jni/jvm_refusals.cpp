// The JDK's libraries import these symbols, so they must exist for those to load. Nearly all stand for native methods
// that the VM binds by their Java names, and so are never called.

#include <array>

#include "runtime/jdk/jni/env.hpp"

namespace heddle::runtime::jni {
namespace {

void* refuse(const char* symbol) {
  Env* env = Env::current();
  if (env == nullptr) fatal(fmt::format("{} is not supported", symbol));
  run_in_vm(*env, [&] { throw_new(env->thread, "java/lang/InternalError", "Heddle does not support {}", symbol); });
  return nullptr;
}

}  // namespace

/// The management libraries ask this table for its version when they load. The VM binds the natives that it supports by
/// their Java names, so a call of any other entry is refused.
extern "C" [[gnu::visibility("default")]] const void* JVM_GetManagement(jint version) {
  using Entry = intptr_t (*)();
  constexpr size_t kEntries = 64;
  constexpr size_t kGetVersion = 2;
  static const jint requested_version = version;
  static const auto table = [] {
    std::array<Entry, kEntries> entries{};
    entries.fill([] { return reinterpret_cast<intptr_t>(refuse("this management function")); });
    entries[kGetVersion] = [] { return intptr_t{requested_version}; };
    return entries;
  }();
  return table.data();
}

#define REFUSE(name) \
  extern "C" [[gnu::visibility("default")]] void* JVM_##name() { return refuse("JVM_" #name); }

// clang-format off
REFUSE(AddModuleExports) REFUSE(AddModuleExportsToAll) REFUSE(AddModuleExportsToAllUnnamed) REFUSE(AddReadsModule)
REFUSE(AreNestMates) REFUSE(ArrayCopy) REFUSE(AssertionStatusDirectives) REFUSE(BeforeHalt) REFUSE(CallStackWalk)
REFUSE(ConstantPoolGetClassAt) REFUSE(ConstantPoolGetClassAtIfLoaded) REFUSE(ConstantPoolGetClassRefIndexAt)
REFUSE(ConstantPoolGetDoubleAt) REFUSE(ConstantPoolGetFieldAt) REFUSE(ConstantPoolGetFieldAtIfLoaded)
REFUSE(ConstantPoolGetFloatAt) REFUSE(ConstantPoolGetIntAt) REFUSE(ConstantPoolGetLongAt)
REFUSE(ConstantPoolGetMemberRefInfoAt) REFUSE(ConstantPoolGetMethodAt) REFUSE(ConstantPoolGetMethodAtIfLoaded)
REFUSE(ConstantPoolGetNameAndTypeRefIndexAt) REFUSE(ConstantPoolGetNameAndTypeRefInfoAt) REFUSE(ConstantPoolGetSize)
REFUSE(ConstantPoolGetStringAt) REFUSE(ConstantPoolGetTagAt) REFUSE(ConstantPoolGetUTF8At) REFUSE(CreateThreadSnapshot)
REFUSE(CurrentCarrierThread) REFUSE(CurrentThread) REFUSE(DefineArchivedModules) REFUSE(DefineClassWithSource)
REFUSE(DefineModule) REFUSE(DesiredAssertionStatus) REFUSE(DumpClassListToFile) REFUSE(DumpDynamicArchive)
REFUSE(DumpThreads) REFUSE(EnsureMaterializedForStackWalk_func) REFUSE(ExpandStackFrameInfo) REFUSE(FillInStackTrace)
REFUSE(FindClassFromCaller) REFUSE(FindClassFromClass) REFUSE(FindLoadedClass) REFUSE(FindPrimitiveClass)
REFUSE(FindScopedValueBindings) REFUSE(FindSignal) REFUSE(FreeMemory) REFUSE(GC) REFUSE(GetAllThreads)
REFUSE(GetAndClearReferencePendingList) REFUSE(GetArrayElement) REFUSE(GetArrayLength) REFUSE(GetCDSConfigStatus)
REFUSE(GetCPClassNameUTF) REFUSE(GetCPFieldClassNameUTF) REFUSE(GetCPFieldModifiers) REFUSE(GetCPFieldSignatureUTF)
REFUSE(GetCPMethodClassNameUTF) REFUSE(GetCPMethodModifiers) REFUSE(GetCPMethodNameUTF) REFUSE(GetCPMethodSignatureUTF)
REFUSE(GetCallerClass) REFUSE(GetClassAccessFlags) REFUSE(GetClassAnnotations) REFUSE(GetClassCPEntriesCount)
REFUSE(GetClassCPTypes) REFUSE(GetClassConstantPool) REFUSE(GetClassContext) REFUSE(GetClassDeclaredConstructors)
REFUSE(GetClassDeclaredFields) REFUSE(GetClassDeclaredMethods) REFUSE(GetClassFieldsCount) REFUSE(GetClassFileVersion)
REFUSE(GetClassInterfaces) REFUSE(GetClassMethodsCount) REFUSE(GetClassModifiers) REFUSE(GetClassNameUTF)
REFUSE(GetClassSignature) REFUSE(GetClassSigners) REFUSE(GetClassTypeAnnotations) REFUSE(GetDeclaredClasses)
REFUSE(GetDeclaringClass) REFUSE(GetEnclosingMethodInfo) REFUSE(GetExtendedNPEMessage) REFUSE(GetFieldIxModifiers)
REFUSE(GetFieldTypeAnnotations) REFUSE(GetInheritedAccessControlContext)
REFUSE(GetMethodIxArgsSize) REFUSE(GetMethodIxByteCode) REFUSE(GetMethodIxByteCodeLength)
REFUSE(GetMethodIxExceptionIndexes) REFUSE(GetMethodIxExceptionTableEntry) REFUSE(GetMethodIxExceptionTableLength)
REFUSE(GetMethodIxExceptionsCount) REFUSE(GetMethodIxLocalsCount) REFUSE(GetMethodIxMaxStack)
REFUSE(GetMethodIxModifiers) REFUSE(GetMethodIxNameUTF) REFUSE(GetMethodIxSignatureUTF) REFUSE(GetMethodParameters)
REFUSE(GetMethodTypeAnnotations) REFUSE(GetNanoTimeAdjustment) REFUSE(GetNestHost) REFUSE(GetNestMembers)
REFUSE(GetNextThreadIdOffset) REFUSE(GetPermittedSubclasses) REFUSE(GetPrimitiveArrayElement) REFUSE(GetProperties)
REFUSE(GetProtectionDomain) REFUSE(GetRandomSeedForDumping) REFUSE(GetRecordComponents) REFUSE(GetSimpleBinaryName)
REFUSE(GetStackAccessControlContext) REFUSE(GetStackTrace) REFUSE(GetSystemPackage) REFUSE(GetSystemPackages)
REFUSE(GetVmArguments) REFUSE(Halt) REFUSE(HasReferencePendingList) REFUSE(HoldsLock) REFUSE(IHashCode)
REFUSE(InitAgentProperties) REFUSE(InitClassName) REFUSE(InitStackTraceElement) REFUSE(InitStackTraceElementArray)
REFUSE(InitializeFromArchive) REFUSE(InternString) REFUSE(Interrupt) REFUSE(InvokeMethod) REFUSE(IsArrayClass)
REFUSE(IsCDSDumpingEnabled) REFUSE(IsConstructorIx) REFUSE(IsDumpingClassList) REFUSE(IsHiddenClass)
REFUSE(IsInterface) REFUSE(IsPrimitiveClass) REFUSE(IsRecord) REFUSE(IsSameClassPackage) REFUSE(IsSharingEnabled)
REFUSE(IsVMGeneratedMethodIx) REFUSE(LatestUserDefinedLoader) REFUSE(LogLambdaFormInvoker) REFUSE(LookupDefineClass)
REFUSE(LookupLambdaProxyClassFromArchive) REFUSE(MaxMemory) REFUSE(MaxObjectInspectionAge) REFUSE(MoreStackWalk)
REFUSE(NeedsClassInitBarrierForCDS) REFUSE(NewArray) REFUSE(NewInstanceFromConstructor) REFUSE(NewMultiArray)
REFUSE(PhantomReferenceRefersTo) REFUSE(PrintWarningAtDynamicAgentLoad) REFUSE(RaiseSignal) REFUSE(ReferenceClear)
REFUSE(ReferenceRefersTo) REFUSE(RegisterContinuationMethods) REFUSE(RegisterLambdaProxyClassForArchiving)
REFUSE(RegisterSignal) REFUSE(ReleaseUTF) REFUSE(ResumeThread) REFUSE(ScopedValueCache) REFUSE(SetArrayElement)
REFUSE(SetBootLoaderUnnamedModule) REFUSE(SetClassSigners) REFUSE(SetCurrentThread) REFUSE(SetNativeThreadName)
REFUSE(SetPrimitiveArrayElement) REFUSE(SetScopedValueCache) REFUSE(SetStackWalkContinuation) REFUSE(SetThreadPriority)
REFUSE(Sleep) REFUSE(SleepNanos) REFUSE(StartThread) REFUSE(StopThread) REFUSE(SupportsCX8) REFUSE(SuspendThread)
REFUSE(TakeVirtualThreadListToUnblock) REFUSE(TotalMemory) REFUSE(VirtualThreadDisableSuspend) REFUSE(VirtualThreadEnd)
REFUSE(VirtualThreadHideFrames) REFUSE(VirtualThreadMount) REFUSE(VirtualThreadPinnedEvent) REFUSE(VirtualThreadStart)
REFUSE(VirtualThreadUnmount) REFUSE(WaitForReferencePendingList) REFUSE(Yield)
// clang-format on

}  // namespace heddle::runtime::jni
