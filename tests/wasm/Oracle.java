import java.lang.reflect.*;
import java.util.*;
import java.util.stream.*;

/**
 * Calls each public static method of some classes on seeded values, and writes what it did as JSON for replay.js:
 * {@code Oracle CALLS CLASS...}. A parameter named {@code trips} is small, and a real number is written as its bits.
 */
public final class Oracle {
  static final long[] EDGES = {0, 1, -1, 2, 3, 7, 31, 32, 33, 63, 64, 127, 128, -129, 65535, 65536, Integer.MAX_VALUE,
      Integer.MIN_VALUE, 1L << 31, 0xffffffffL, (1L << 53) + 1, Long.MAX_VALUE, Long.MIN_VALUE};
  static final double[] REAL_EDGES = {0.0, -0.0, 0.5, -0.5, 1, 2.5, -2.5, 0.49999999999999994, Double.NaN, 1 / 0.0, -1 / 0.0,
      Double.MIN_VALUE, Double.MIN_NORMAL, Double.MAX_VALUE, Float.MIN_VALUE, Float.MAX_VALUE, 0x1p31, 0x1p63, -0x1p63};
  static final Random random = new Random(1);

  static long integer() {
    return switch (random.nextInt(4)) {
      case 0 -> EDGES[random.nextInt(EDGES.length)];
      case 1 -> random.nextLong() >> random.nextInt(64);
      default -> random.nextInt(12) - 2;
    };
  }

  static double real() {
    return switch (random.nextInt(4)) {
      case 0 -> REAL_EDGES[random.nextInt(REAL_EDGES.length)];
      case 1 -> Double.longBitsToDouble(random.nextLong());
      case 2 -> random.nextGaussian() * 100;
      default -> integer() / 4.0;
    };
  }

  static Object any(Class<?> type) {
    if (type.isArray()) {
      if (random.nextInt(12) == 0) return null;
      Object array = Array.newInstance(type.componentType(), random.nextInt(6));
      for (int i = 0; i < Array.getLength(array); i++) Array.set(array, i, any(type.componentType()));
      return array;
    }
    if (type == boolean.class) return random.nextBoolean();
    if (type == byte.class) return (byte) integer();
    if (type == char.class) return (char) integer();
    if (type == short.class) return (short) integer();
    if (type == int.class) return (int) integer();
    if (type == long.class) return integer();
    if (type == float.class) return (float) real();
    return real();
  }

  static String json(Object value) {
    if (value == null) return "null";
    if (value.getClass().isArray()) {
      Object array = value;
      return IntStream.range(0, Array.getLength(array)).mapToObj(i -> json(Array.get(array, i))).toList().toString();
    }
    if (value instanceof Boolean truth) value = truth ? 1 : 0;
    if (value instanceof Character letter) value = (int) letter;
    if (value instanceof Float real) value = Double.doubleToLongBits(real);
    if (value instanceof Double real) value = Double.doubleToLongBits(real);
    return "\"" + value + "\"";
  }

  public static void main(String[] args) throws Exception {
    StringBuilder lines = new StringBuilder();
    for (String name : Arrays.copyOfRange(args, 1, args.length)) {
      List<Method> methods = Stream.of(Class.forName(name, false, Oracle.class.getClassLoader()).getDeclaredMethods())
          .filter(method -> Modifier.isPublic(method.getModifiers()) && !method.getName().equals("main"))
          .sorted(Comparator.comparing(Method::toString)).toList();
      for (int round = Integer.parseInt(args[0]); round > 0; round--) {
        for (Method method : methods) {
          Object[] values = Stream.of(method.getParameters())
              .map(one -> one.getName().equals("trips") ? (Object) (random.nextInt(28) - 2) : any(one.getType())).toArray();
          String descriptor = Stream.of(method.getParameterTypes()).map(Class::descriptorString)
              .collect(Collectors.joining("", "(", ")" + method.getReturnType().descriptorString()));
          lines.append("[\"" + name + "\",\"" + method.getName() + "\",\"" + descriptor + "\"," + json(values) + ",");
          try {
            lines.append(json(method.invoke(null, values)));
          } catch (InvocationTargetException | LinkageError thrown) {
            lines.append("\"trap\"");
          }
          lines.append("]\n");
        }
      }
    }
    System.out.print(lines);
  }
}
