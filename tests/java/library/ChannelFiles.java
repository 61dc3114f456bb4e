package library;

import static support.Check.attempt;
import static support.Check.inParallel;
import static support.Check.show;

import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.TreeSet;
import java.util.stream.Stream;

/** java.nio.file, file channels and mapped memory. */
public class ChannelFiles {
  public static void main(String[] args) throws Exception {
    Path folder = Path.of("a", "b");
    Files.createDirectories(folder);
    Path text = Files.writeString(folder.resolve("text"), "één\ntwee\n");
    Files.writeString(text, "drie", StandardOpenOption.APPEND);
    Path link = Files.createSymbolicLink(Path.of("a", "link"), Path.of("b", "text"));
    show("lines", Files.readAllLines(link), Files.size(text), Files.isSameFile(link, text));
    Files.setLastModifiedTime(text, FileTime.fromMillis(86_400_000));
    Files.setPosixFilePermissions(text, PosixFilePermissions.fromString("rw-r-----"));
    Path copy = Files.copy(text, folder.resolve("copy"), StandardCopyOption.COPY_ATTRIBUTES);
    show("attributes", Files.getLastModifiedTime(copy), new TreeSet<>(Files.getPosixFilePermissions(copy)));
    try (Stream<Path> tree = Files.walk(Path.of("a"))) {
      show("tree", tree.sorted().toList());
    }
    attempt("missing", () -> Files.size(Path.of("absent")));
    attempt("exists", () -> Files.createFile(text));
    attempt("not empty", () -> Files.delete(folder));

    try (FileChannel channel = FileChannel.open(copy, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      inParallel(4, index -> channel.write(ByteBuffer.allocate(8).putLong(0, index + 1), 8L * index));
      MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, 32);
      mapped.putLong(0, mapped.getLong(24) * 10);
      ByteBuffer[] halves = {ByteBuffer.allocateDirect(16), ByteBuffer.allocate(16)};
      show("channel", channel.read(halves), halves[0].getLong(0), halves[1].getLong(0), channel.truncate(4).size());
      Thread.currentThread().interrupt();
      attempt("interrupted", () -> channel.read(ByteBuffer.allocate(1), 0));
      show("closed by the interrupt", Thread.interrupted(), channel.isOpen());
    }
  }
}
