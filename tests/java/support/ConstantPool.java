package support;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The constant pool of a class being assembled. Each method returns an entry's index. */
final class ConstantPool {
  static final int FIELD = 9;
  static final int METHOD = 10;
  static final int INTERFACE_METHOD = 11;
  static final int DYNAMIC = 17;
  static final int INVOKE_DYNAMIC = 18;
  private static final List<String> HANDLE_KINDS = List.of("getfield", "getstatic", "putfield", "putstatic",
      "invokevirtual", "invokestatic", "invokespecial", "new", "invokeinterface");

  private final List<Bytes> entries = new ArrayList<>();
  private final Map<String, Integer> texts = new HashMap<>();
  private int nextIndex = 1;

  private int add(Bytes entry) {
    entries.add(entry);
    return nextIndex++;
  }

  private int addWide(int tag, long bits) {
    int index = add(new Bytes().u1(tag).u4((int) (bits >> 32)).u4((int) bits));
    nextIndex++;
    return index;
  }

  /** The text must be ASCII. */
  int text(String text) {
    if (!texts.containsKey(text)) texts.put(text, add(new Bytes().u1(1).u2(text.length()).raw(text.getBytes())));
    return texts.get(text);
  }

  int type(String name) {
    return add(new Bytes().u1(7).u2(text(name)));
  }

  private int nameAndType(String pair) {
    String[] parts = pair.split(":");
    return add(new Bytes().u1(12).u2(text(parts[0])).u2(text(parts[1])));
  }

  /** Takes {@code Owner.name:descriptor}. */
  int member(int tag, String member) {
    int dot = member.indexOf('.');
    return add(new Bytes().u1(tag).u2(type(member.substring(0, dot))).u2(nameAndType(member.substring(dot + 1))));
  }

  /** Takes {@code bootstrapIndex:name:descriptor}. */
  int dynamic(int tag, String site) {
    String[] parts = site.split(":", 2);
    return add(new Bytes().u1(tag).u2(Integer.parseInt(parts[0])).u2(nameAndType(parts[1])));
  }

  /** Takes {@code kind:value}, such as {@code int:1}, {@code class:Name} or {@code getstatic:Owner.name:I}. */
  int loadable(String constant) {
    String[] parts = constant.split(":", 2);
    String value = parts[1];
    return switch (parts[0]) {
      case "int" -> add(new Bytes().u1(3).u4(Integer.parseInt(value)));
      case "long" -> addWide(5, Long.parseLong(value));
      case "double" -> addWide(6, Double.doubleToRawLongBits(Double.parseDouble(value)));
      case "class" -> type(value);
      case "string" -> add(new Bytes().u1(8).u2(text(value)));
      case "type" -> add(new Bytes().u1(16).u2(text(value)));
      case "dynamic" -> dynamic(DYNAMIC, value);
      default -> handle(parts[0], value);
    };
  }

  private int handle(String kind, String member) {
    if (!HANDLE_KINDS.contains(kind)) throw new IllegalArgumentException("unknown constant kind " + kind);
    int tag = kind.equals("invokeinterface") ? INTERFACE_METHOD : member.contains("(") ? METHOD : FIELD;
    return add(new Bytes().u1(15).u1(HANDLE_KINDS.indexOf(kind) + 1).u2(member(tag, member)));
  }

  Bytes attribute(String name, Bytes content) {
    return new Bytes().u2(text(name)).u4(content.size()).raw(content.toByteArray());
  }

  void writeTo(Bytes out) {
    out.u2(nextIndex);
    for (Bytes entry : entries) out.raw(entry.toByteArray());
  }
}
