// since: 21
// options: --enable-native-access=ALL-UNNAMED
package library;

import static java.lang.foreign.ValueLayout.*;
import static support.Check.*;

import java.lang.foreign.*;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Arrays;

/** Calls into the C library and back. */
public class ForeignFunctions {
  static final Linker LINKER = Linker.nativeLinker();
  static final AddressLayout INT_POINTER = ADDRESS.withTargetLayout(JAVA_INT);

  public static void main(String[] arguments) throws Throwable {
    try (Arena arena = Arena.ofShared()) {
      show("pow", function("pow", FunctionDescriptor.of(JAVA_DOUBLE, JAVA_DOUBLE, JAVA_DOUBLE)).invoke(2.0, 10.0));
      structure(arena);
      variadic(arena);
      errno(arena);
      upcall(arena);
      upcallFromForeignThread(arena);
      if (Runtime.version().feature() > 21) heapAccess();
    }
  }

  static MethodHandle function(String name, FunctionDescriptor type, Linker.Option... options) {
    return LINKER.downcallHandle(LINKER.defaultLookup().find(name).get(), type, options);
  }

  static MemorySegment callback(String name, FunctionDescriptor type, Arena arena) throws Exception {
    return LINKER.upcallStub(MethodHandles.lookup().findStatic(ForeignFunctions.class, name, type.toMethodType()), type, arena);
  }

  static void structure(Arena arena) throws Throwable {
    FunctionDescriptor type = FunctionDescriptor.of(MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG), JAVA_LONG, JAVA_LONG);
    MemorySegment result = (MemorySegment) function("ldiv", type).invoke(arena, -47L, 5L);
    show("ldiv", Arrays.toString(result.toArray(JAVA_LONG)));
  }

  static void variadic(Arena arena) throws Throwable {
    MemorySegment buffer = arena.allocate(32);
    MemorySegment format = arena.allocate(16).copyFrom(MemorySegment.ofArray("%d and %.2f\0".getBytes()));
    FunctionDescriptor type = FunctionDescriptor.of(JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS, JAVA_INT, JAVA_DOUBLE);
    int length = (int) function("snprintf", type, Linker.Option.firstVariadicArg(3)).invoke(buffer, 32L, format, -7, 0.5);
    show("snprintf", new String(buffer.asSlice(0, length).toArray(JAVA_BYTE)));
  }

  static void errno(Arena arena) throws Throwable {
    MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
    MethodHandle close = function("close", FunctionDescriptor.of(JAVA_INT, JAVA_INT), Linker.Option.captureCallState("errno"));
    show("close", close.invoke(state, -1), state.get(JAVA_INT, 0));
  }

  static int compare(MemorySegment left, MemorySegment right) {
    churn(100);
    return Integer.compare(left.get(JAVA_INT, 0), right.get(JAVA_INT, 0));
  }

  static void upcall(Arena arena) throws Throwable {
    MemorySegment numbers = arena.allocate(20, 4).copyFrom(MemorySegment.ofArray(new int[] {5, -1, 9, 3, 0}));
    MemorySegment order = callback("compare", FunctionDescriptor.of(JAVA_INT, INT_POINTER, INT_POINTER), arena);
    function("qsort", FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS)).invoke(numbers, 5L, 4L, order);
    show("qsort", Arrays.toString(numbers.toArray(JAVA_INT)));
  }

  static long threadBody(long argument) {
    show("foreign thread", Thread.currentThread().isDaemon());
    return argument + 1;
  }

  static void upcallFromForeignThread(Arena arena) throws Throwable {
    MemorySegment word = arena.allocate(8, 8);
    MemorySegment body = callback("threadBody", FunctionDescriptor.of(JAVA_LONG, JAVA_LONG), arena);
    function("pthread_create", FunctionDescriptor.of(JAVA_INT, ADDRESS, ADDRESS, ADDRESS, JAVA_LONG))
        .invoke(word, MemorySegment.NULL, body, 41L);
    function("pthread_join", FunctionDescriptor.of(JAVA_INT, JAVA_LONG, ADDRESS)).invoke(word.get(JAVA_LONG, 0), word);
    show("joined", word.get(JAVA_LONG, 0));
  }

  /** JDK 21 lacks the option. */
  static void heapAccess() throws Throwable {
    Linker.Option critical = (Linker.Option) Linker.Option.class.getMethod("critical", boolean.class).invoke(null, true);
    byte[] bytes = new byte[6];
    function("memset", FunctionDescriptor.ofVoid(ADDRESS, JAVA_INT, JAVA_LONG), critical)
        .invoke(MemorySegment.ofArray(bytes).asSlice(2), 7, 3L);
    show("memset", Arrays.toString(bytes));
  }
}
