package support;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Assembles class files that javac will not produce. Statements end at a comma or a line's end:
 *
 * <pre>
 * class FLAGS NAME, version N, extends NAME, implements NAME, nesthost NAME, nestmember NAME, attribute NAME
 * bootstrap HANDLE CONSTANTS, field FLAGS NAME DESCRIPTOR, constructor
 * method FLAGS NAME DESCRIPTOR, locals N, LABEL:, INSTRUCTION, padding N, catch FROM TO HANDLER [CLASS]
 * </pre>
 *
 * No stack maps are written, so a class that branches needs version 49 or lower. The default is 55.
 */
public final class Assembler {
  private static final Map<String, Integer> FLAGS = Map.of("public", 0x1, "private", 0x2, "protected", 0x4,
      "static", 0x8, "final", 0x10, "synchronized", 0x20, "volatile", 0x40, "native", 0x100, "interface", 0x600,
      "abstract", 0x400);

  private final ConstantPool pool = new ConstantPool();
  private final List<Bytes> interfaces = new ArrayList<>();
  private final List<Bytes> fields = new ArrayList<>();
  private final List<Bytes> attributes = new ArrayList<>();
  private final List<Bytes> bootstraps = new ArrayList<>();
  private final List<Bytes> nestMembers = new ArrayList<>();
  /** Each method's statements, its declaration first. */
  private final List<List<String[]>> methods = new ArrayList<>();
  private final String[] declaration;
  private int version = 55;
  private String superclass = "java/lang/Object";

  private Assembler(String[] declaration) {
    this.declaration = declaration;
  }

  /** Returns the class files by binary name. */
  public static Map<String, byte[]> assemble(String source) {
    List<Assembler> classes = new ArrayList<>();
    for (String[] words : statements(source)) {
      if (words[0].equals("class")) {
        classes.add(new Assembler(words));
      } else {
        classes.get(classes.size() - 1).statement(words);
      }
    }
    Map<String, byte[]> files = new LinkedHashMap<>();
    for (Assembler assembler : classes) files.put(assembler.name().replace('/', '.'), assembler.classFile());
    return files;
  }

  private static List<String[]> statements(String source) {
    List<String[]> statements = new ArrayList<>();
    for (String statement : source.replace('\n', ',').split(",")) {
      if (!statement.trim().isEmpty()) statements.add(statement.trim().split(" "));
    }
    return statements;
  }

  private String name() {
    return declaration[declaration.length - 1];
  }

  private void statement(String[] words) {
    switch (words[0]) {
      case "version" -> version = Integer.parseInt(words[1]);
      case "extends" -> superclass = words[1];
      case "implements" -> interfaces.add(new Bytes().u2(pool.type(words[1])));
      case "nesthost" -> attributes.add(pool.attribute("NestHost", new Bytes().u2(pool.type(words[1]))));
      case "nestmember" -> nestMembers.add(new Bytes().u2(pool.type(words[1])));
      case "attribute" -> attributes.add(pool.attribute(words[1], new Bytes().u1(42)));
      case "field" -> fields.add(member(words).u2(0));
      case "bootstrap" -> {
        Bytes bootstrap = new Bytes().u2(pool.loadable(words[1])).u2(words.length - 2);
        for (int i = 2; i < words.length; i++) bootstrap.u2(pool.loadable(words[i]));
        bootstraps.add(bootstrap);
      }
      case "constructor" -> methods.add(
          statements("method public <init> ()V, aload_0, invokespecial " + superclass + ".<init>:()V, return"));
      case "method" -> methods.add(new ArrayList<>(List.<String[]>of(words)));
      default -> methods.get(methods.size() - 1).add(words);
    }
  }

  private static int flags(String[] words, int wordsAfterFlags) {
    int flags = 0;
    for (int i = 1; i < words.length - wordsAfterFlags; i++) flags |= FLAGS.get(words[i]);
    return flags;
  }

  private Bytes member(String[] words) {
    int last = words.length - 1;
    return new Bytes().u2(flags(words, 2)).u2(pool.text(words[last - 1])).u2(pool.text(words[last]));
  }

  private byte[] classFile() {
    List<Bytes> methodItems = new ArrayList<>();
    for (List<String[]> method : methods) {
      List<String[]> body = method.subList(1, method.size());
      methodItems.add(member(method.get(0))
          .table(body.isEmpty() ? List.of() : List.of(pool.attribute("Code", Code.assemble(pool, body)))));
    }
    if (!bootstraps.isEmpty()) attributes.add(pool.attribute("BootstrapMethods", new Bytes().table(bootstraps)));
    if (!nestMembers.isEmpty()) attributes.add(pool.attribute("NestMembers", new Bytes().table(nestMembers)));
    Bytes afterPool = new Bytes().u2(flags(declaration, 1)).u2(pool.type(name())).u2(pool.type(superclass))
        .table(interfaces).table(fields).table(methodItems).table(attributes);
    Bytes file = new Bytes().u4(0xCAFEBABE).u2(version == 45 ? 3 : 0).u2(version);
    pool.writeTo(file);
    return file.raw(afterPool.toByteArray()).toByteArray();
  }
}
