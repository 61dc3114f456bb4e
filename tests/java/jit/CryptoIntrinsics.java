package jit;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Random;
import java.util.zip.Adler32;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.SecretKeySpec;
import support.Check;

/**
 * The stand-ins for checksums, digests, ciphers and products, around the sizes at which they change method or decline.
 * The loops are too short to get hot, so all but the checksums are tested by the modes that compile at once.
 */
public class CryptoIntrinsics {
  static final int[] SIZES = {0, 1, 7, 8, 16, 31, 32, 55, 56, 63, 64, 65, 127, 128, 129, 200, 512};
  static final int[] INTS = {2, 3, 4, 7, 20, 21, 64, 79, 128, 129};
  static final byte[] DATA = new byte[40_000];
  static final byte[] ONES = new byte[DATA.length];

  static void checksum(Checksum checksum) {
    long digest = 0;
    for (byte[] data : new byte[][] {DATA, ONES}) {
      ByteBuffer direct = ByteBuffer.allocateDirect(data.length).put(data);
      for (int more : new int[] {0, 16_384, 32_700}) {
        for (int size : SIZES) {
          checksum.update(data, size % 5, size + more);
          checksum.update(size - 100);
          if (more == 0 || size == 200) checksum.update(direct.limit(3 + size + more).position(3));
          digest = digest * 31 + checksum.getValue();
        }
      }
    }
    Check.show(checksum.getClass().getSimpleName(), digest);
  }

  static void digest(String algorithm) throws Exception {
    MessageDigest digest = MessageDigest.getInstance(algorithm);
    for (int size : SIZES) {
      digest.update(DATA, size % 5, size);
      digest.update(((MessageDigest) digest.clone()).digest());
    }
    Check.show(algorithm, new BigInteger(1, digest.digest()).toString(16));
  }

  /** The counter starts where it carries into its upper half, and the pieces are decrypted in place. */
  static void cipher(String mode, int keySize) throws Exception {
    Cipher cipher = Cipher.getInstance("AES/" + mode + "/NoPadding");
    byte[] start = Arrays.copyOf(ONES, 16);
    start[2] = 5;
    byte[] text = Arrays.copyOf(DATA, 1024);
    for (int direction : new int[] {Cipher.ENCRYPT_MODE, Cipher.DECRYPT_MODE}) {
      cipher.init(direction, new SecretKeySpec(DATA, 9, keySize, "AES"),
          mode.equals("GCM") ? new GCMParameterSpec(128, start) : new IvParameterSpec(start));
      byte[] output = direction == Cipher.DECRYPT_MODE ? text : new byte[cipher.getOutputSize(text.length)];
      int read = 0;
      int written = 0;
      for (int size : new int[] {16, 16, 64, 128, 7, 16, 9, 256}) {
        written += cipher.update(text, read, size, output, written);
        read += size;
      }
      text = Arrays.copyOf(output, written + cipher.doFinal(text, read, text.length - read, output, written));
      Check.show(mode + keySize, Arrays.hashCode(text));
    }
  }

  static void products(byte[] data) {
    int digest = 0;
    for (int ints : INTS) {
      BigInteger x = new BigInteger(1, data, ints, 4 * ints);
      for (int others : INTS) digest = digest * 31 + x.multiply(new BigInteger(1, data, 0, 4 * others)).hashCode();
      digest = digest * 31 + x.pow(2).hashCode();
    }
    Check.show("products", digest);
  }

  public static void main(String[] args) throws Exception {
    new Random(1).nextBytes(DATA);
    Arrays.fill(ONES, (byte) -1);
    for (Checksum checksum : new Checksum[] {new CRC32(), new CRC32C(), new Adler32()}) checksum(checksum);
    for (String algorithm : "MD5 SHA-384 SHA-512".split(" ")) digest(algorithm);
    for (String mode : "CBC CTR GCM".split(" ")) {
      for (int keySize = 16; keySize <= 32; keySize += 8) cipher(mode, keySize);
    }
    products(DATA);
    products(ONES);
  }
}
