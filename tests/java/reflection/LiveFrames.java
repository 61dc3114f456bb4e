// options: --add-opens java.base/java.lang=ALL-UNNAMED
package reflection;

import static support.Check.*;

import java.lang.reflect.Method;
import java.util.Set;

/** The library's internal view of a frame's values. Only live ones are shown, since compiled code drops the rest. */
public class LiveFrames {
  static Object call(String type, String name, Object receiver) throws Exception {
    Method method = Class.forName("java.lang." + type).getMethod(name);
    method.setAccessible(true);
    return method.invoke(receiver);
  }

  static Object[] part(String name, Object frame) throws Exception {
    return (Object[]) call("LiveStackFrame", name, frame);
  }

  static long bits(Object slot) throws Exception {
    return (long) call("LiveStackFrame$PrimitiveSlot", "longValue", slot);
  }

  static String inspectCaller(int argument) throws Exception {
    Method factory = Class.forName("java.lang.LiveStackFrame").getMethod("getStackWalker", Set.class);
    factory.setAccessible(true);
    Object frame = ((StackWalker) factory.invoke(null, Set.of())).walk(frames -> frames.skip(1).findFirst()).get();
    Object[] locals = part("getLocals", frame);
    long wide = 0x123456789abcL;
    show("locals", locals.length, (int) bits(locals[0]), locals[1], bits(locals[2]) == wide || bits(locals[3]) == wide);
    show("operands", part("getStack", frame)[0]);
    show("monitors", part("getMonitors", frame));
    return " result";
  }

  static void subject(int number, String text, long wide) throws Exception {
    synchronized (text) {
      show(text.concat(inspectCaller(number)), number, text, wide);
    }
  }

  public static void main(String[] arguments) throws Exception {
    subject(-7, new String("text"), 0x123456789abcL);
  }
}
