package library;

import static support.Check.attempt;
import static support.Check.show;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.RandomAccessFile;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;

/** java.io on real files, object serialisation, and the JDK's native compression. */
public class StreamFiles {
  static class Node implements Serializable {
    transient int skipped = 1;
    final long[] data = {1, -1};
    Node next = this;
  }

  static void files() throws IOException {
    File file = new File("folder/nested/naïve.bin");
    show("folders", file.getParentFile().mkdirs(), file.exists(), file.createNewFile(), file.createNewFile());
    try (DataOutputStream out = new DataOutputStream(new FileOutputStream(file))) {
      out.writeUTF("text\0");
      out.write(new byte[100_000]); // Larger than the native code's stack buffer.
    }
    try (OutputStream out = new FileOutputStream(file, true)) {
      out.write(255);
    }
    try (RandomAccessFile random = new RandomAccessFile(file, "rw")) {
      random.seek(20);
      random.writeDouble(0.1);
      show("random access", random.getFilePointer(), random.length());
    }
    DataInputStream in = new DataInputStream(new FileInputStream(file));
    show("read", in.readUTF(), in.skip(12), in.readDouble(), in.available(), in.readAllBytes().length, in.read());
    in.close();
    attempt("closed", () -> in.read());
    attempt("missing", () -> new FileInputStream("absent"));
    attempt("folder", () -> new FileOutputStream("folder"));
    File moved = new File("folder/nested/moved");
    show("renamed", file.renameTo(moved), moved.getParentFile().list(), moved.delete(), moved.delete());
  }

  static void serialisedAndCompressed() throws Exception {
    try (ObjectOutputStream out = new ObjectOutputStream(new GZIPOutputStream(new FileOutputStream("node.gz")))) {
      out.writeObject(new ArrayList<>(List.of(new Node(), "text")));
    }
    try (ObjectInputStream in = new ObjectInputStream(new GZIPInputStream(new FileInputStream("node.gz")))) {
      Node node = (Node) ((List<?>) in.readObject()).get(0);
      show("deserialised", node.skipped, node.data, node.next == node);
    }
    try (ZipOutputStream out = new ZipOutputStream(new FileOutputStream("archive.zip"))) {
      out.putNextEntry(new ZipEntry("entry"));
      out.write("warp ".repeat(10_000).getBytes());
    }
    try (ZipFile zip = new ZipFile("archive.zip")) {
      ZipEntry entry = zip.getEntry("entry");
      show("zip", entry.getCrc(), zip.getInputStream(entry).readAllBytes().length);
    }
  }

  public static void main(String[] args) throws Exception {
    files();
    serialisedAndCompressed();
  }
}
