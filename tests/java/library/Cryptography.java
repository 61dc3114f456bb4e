package library;

import static support.Check.show;

import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Random;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/** The steps of digests, ciphers and modular powers that Heddle replaces. */
public class Cryptography {
  static final Random RANDOM = new Random(1);

  static byte[] bytes(int count) {
    byte[] bytes = new byte[count];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  static int crypt(String transformation, int mode, byte[] key, byte[] data) throws Exception {
    Cipher cipher = Cipher.getInstance(transformation);
    cipher.init(mode, new SecretKeySpec(key, "AES"),
        transformation.contains("GCM") ? new GCMParameterSpec(128, bytes(12)) : null);
    byte[] out = new byte[data.length + 32];
    cipher.doFinal(data, 3, data.length - 3, out, 5);
    return Arrays.hashCode(out);
  }

  public static void main(String[] args) throws Exception {
    for (String algorithm : new String[] {"SHA-1", "SHA-224", "SHA-256"}) {
      MessageDigest digest = MessageDigest.getInstance(algorithm);
      for (int length : new int[] {0, 55, 64, 1000}) {
        digest.update(bytes(length + 1), 1, length);
        show(algorithm, length, Arrays.hashCode(digest.digest()));
      }
    }
    for (int keyLength = 16; keyLength <= 32; keyLength += 8) {
      byte[] key = bytes(keyLength);
      show("AES", keyLength, crypt("AES/ECB/NoPadding", Cipher.ENCRYPT_MODE, key, bytes(67)),
          crypt("AES/ECB/NoPadding", Cipher.DECRYPT_MODE, key, bytes(67)),
          crypt("AES/GCM/NoPadding", Cipher.ENCRYPT_MODE, key, bytes(500)));
    }
    for (int bits : new int[] {3, 32, 64, 65, 96, 128, 521, 2048, 16384}) {
      BigInteger ones = BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE);
      for (BigInteger modulus : new BigInteger[] {ones, new BigInteger(bits, RANDOM).setBit(bits - 1).setBit(0)}) {
        BigInteger exponent = BigInteger.valueOf(bits > 1000 ? 5 : 65537);
        show("modPow", bits, new BigInteger(bits, RANDOM).modPow(exponent, modulus).hashCode(),
            modulus.subtract(BigInteger.TWO).modPow(exponent, modulus).hashCode());
      }
    }
    show("multiple of the modulus", BigInteger.valueOf(3).modPow(BigInteger.TEN, BigInteger.valueOf(27)));
  }
}
