package dev.manyplay.internal.spark;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Both ends of a link prove that they know their stage's secret, which never crosses it. */
final class LinkHandshake {
  static final int STRANGER = -1;

  private static final String ALGORITHM = "HmacSHA256";
  private static final int NONCE_BYTES = 16;
  private static final int PROOF_BYTES = 32;
  private static final int GREETING_BYTES = Integer.BYTES + NONCE_BYTES + PROOF_BYTES;

  /** How long a caller that says nothing holds up the others. */
  private static final int SILENCE_MILLIS = 5000;

  private final byte[] secret;
  private final SecureRandom random = new SecureRandom();

  LinkHandshake(byte[] secret) {
    this.secret = secret;
  }

  void call(Socket socket, int caller, int callee) throws IOException {
    byte[] challenge = read(socket, NONCE_BYTES);
    byte[] own = nonce();
    ByteBuffer greeting = ByteBuffer.allocate(GREETING_BYTES);
    greeting.putInt(caller).put(own).put(proof(challenge, caller, callee));
    socket.getOutputStream().write(greeting.array());
    if (!MessageDigest.isEqual(read(socket, PROOF_BYTES), proof(own, callee, caller))) {
      throw new IOException(socket.getRemoteSocketAddress() + " is no task of this job");
    }
  }

  /** Returns the caller's rank, or {@link #STRANGER}. */
  int answer(Socket socket, int callee) {
    try {
      socket.setSoTimeout(SILENCE_MILLIS);
      byte[] own = nonce();
      socket.getOutputStream().write(own);
      ByteBuffer greeting = ByteBuffer.wrap(read(socket, GREETING_BYTES));
      int caller = greeting.getInt();
      byte[] challenge = new byte[NONCE_BYTES];
      byte[] proof = new byte[PROOF_BYTES];
      greeting.get(challenge).get(proof);
      if (caller >= callee || !MessageDigest.isEqual(proof, proof(own, caller, callee))) {
        return STRANGER;
      }
      socket.getOutputStream().write(proof(challenge, callee, caller));
      return caller;
    } catch (IOException e) {
      return STRANGER;
    }
  }

  private byte[] nonce() {
    byte[] nonce = new byte[NONCE_BYTES];
    random.nextBytes(nonce);
    return nonce;
  }

  private byte[] proof(byte[] challenge, int from, int to) {
    try {
      Mac mac = Mac.getInstance(ALGORITHM);
      mac.init(new SecretKeySpec(secret, ALGORITHM));
      mac.update(challenge);
      return mac.doFinal(ByteBuffer.allocate(2 * Integer.BYTES).putInt(from).putInt(to).array());
    } catch (GeneralSecurityException e) {
      throw new AssertionError(e);
    }
  }

  private static byte[] read(Socket socket, int length) throws IOException {
    byte[] bytes = new byte[length];
    new DataInputStream(socket.getInputStream()).readFully(bytes);
    return bytes;
  }
}
