package heddle;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Runs before the start-up snapshot is saved. The library generates code for each shape of lambda, concatenation,
 * record method and variable handle on first use, and shares it from then on.
 *
 * <p>Nothing here may start a thread, draw a random number, open a file, or initialise a class that reads a
 * property which a program might set in its {@code main}.
 */
record WarmUp(int number, long wide, double real, boolean flag, String text) {
    private static volatile Object sink;

    static void run() throws Exception {
        sink = WarmUp.class.getMethod("toString");
        new PrintStream(new ByteArrayOutputStream()).println("text");

        var record = new WarmUp(1, 2, 3, true, "text");
        sink = List.of(record.toString(), record.hashCode(), record.equals(new WarmUp(1, 2, 3, true, "other")));
        record.lambdas(1, 2, "a", "b");
        concatenate(1, 2, 3, true, "a", record);
        streams();
        VarHandle handle = MethodHandles.lookup().findStaticVarHandle(WarmUp.class, "sink", Object.class);
        handle.compareAndSet(sink, (Object) null);
        sink = MethodHandles.lookup().findVarHandle(WarmUp.class, "number", int.class).get(record);
        sink = MethodHandles.lookup().findVarHandle(WarmUp.class, "wide", long.class).get(record);
        sink = MethodHandles.lookup().findVarHandle(WarmUp.class, "text", String.class).get(record);
        sink = null;
    }

    private void lambdas(int i, long l, Object a, Object b) throws Exception {
        Object c = this;
        int j = i + 1;
        List<Runnable> bodies = List.of(() -> {}, () -> sink = a, () -> sink = i, () -> sink = l,
                () -> sink = List.of(a, b), () -> sink = List.of(a, i), () -> sink = List.of(i, a),
                () -> sink = List.of(a, l), () -> sink = i + j, () -> sink = List.of(a, b, c),
                () -> sink = List.of(a, b, i), () -> sink = List.of(a, i, b), () -> sink = List.of(i, a, b),
                () -> sink = List.of(a, b, c, text), this::text);
        bodies.forEach(Runnable::run);
        Supplier<List<String>> constructor = ArrayList::new;
        Function<String, Integer> virtual = String::length;
        BiFunction<List<String>, String, Boolean> ofInterface = List::add;
        IntFunction<String[]> array = String[]::new;
        Callable<Integer> boxing = () -> i;
        sink = List.of(ofInterface.apply(constructor.get(), ""), array.apply(virtual.apply("")), boxing.call());
    }

    private static void concatenate(int i, long l, double d, boolean z, String s, Object o) {
        sink = new String[] {
            s + s, s + i, "<" + s, "<" + i, "<" + l, "<" + d, "<" + z, "<" + o, "<" + s + ">", "<" + i + ">",
            "<" + l + ">", s + "," + s, s + "," + i, i + "," + s, i + "," + i, "<" + s + "," + s, "<" + i + "," + i,
            s + "," + s + "," + s,
        };
    }

    private static void streams() {
        List<String> words = IntStream.range(0, 4).mapToObj(Integer::toString).collect(Collectors.toList());
        Map<Integer, List<String>> groups = words.stream().collect(Collectors.groupingBy(String::length));
        sink = List.of(groups, words.stream().filter(word -> !word.isEmpty()).map(String::trim).toList(),
                words.stream().collect(Collectors.joining(",")), words.stream().collect(Collectors.toSet()),
                words.stream().mapToInt(String::length).sum(), words.stream().mapToLong(String::length).sum(),
                words.stream().anyMatch(String::isEmpty));
    }
}
