package dev.manyplay.internal.device.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.manyplay.internal.device.DeviceException;
import dev.manyplay.internal.device.DeviceException.Reason;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;

/**
 * What a parent and its worker say. Both run the same classes, so the format needs no version.
 *
 * <p>A request is its {@link Request} and its arguments. A reply is {@link #DONE} and the result,
 * or a failure.
 */
final class Wire {
  enum Request {
    ASK,
    OPEN,
    LOAD,
    UNLOAD,
    ALLOCATE,
    FREE,
    EXECUTE,
    COMPILER,
    DEMOTE
  }

  static final int WRITE = 0;
  static final int LAUNCH = 1;
  static final int READ = 2;

  static final int DONE = 0;
  private static final int REFUSED = 1;
  private static final int FAILED = 2;

  private Wire() {}

  static void putText(Channel channel, String text) {
    channel.putBytes(text.getBytes(UTF_8));
  }

  static String getText(Channel channel) {
    return new String(channel.getBytes(), UTF_8);
  }

  static void putFailure(Channel channel, Throwable failure) {
    if (failure instanceof IllegalArgumentException) {
      channel.putInt(REFUSED);
      putText(channel, String.valueOf(failure.getMessage()));
      return;
    }
    channel.putInt(FAILED);
    if (failure instanceof DeviceException known) {
      putText(channel, known.reason().name());
      putText(channel, String.valueOf(known.getMessage()));
    } else {
      putText(
          channel,
          (failure instanceof OutOfMemoryError ? Reason.OUT_OF_MEMORY : Reason.LOST).name());
      Throwable cause = failure.getCause();
      putText(channel, "the worker threw " + failure + (cause == null ? "" : ", from " + cause));
    }
  }

  /** Reads the start of a reply, and throws the failure if it is one. */
  static void expectDone(Channel channel) {
    int status = channel.getInt();
    if (status == REFUSED) {
      throw new IllegalArgumentException(getText(channel));
    } else if (status != DONE) {
      throw new DeviceException(Reason.valueOf(getText(channel)), getText(channel));
    }
  }

  static byte[] serialize(Object value) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    } catch (IOException e) {
      throw new IllegalArgumentException("only plain data can cross to a worker: " + e, e);
    }
    return bytes.toByteArray();
  }

  @SuppressWarnings("BanSerializableRead") // The bytes come from this library, by a private file.
  static Object deserialize(byte[] bytes) {
    try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes))) {
      // A filter that the host has set for its own streams knows nothing of these classes.
      in.setObjectInputFilter(ObjectInputFilter.Config.createFilter("*"));
      return in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new DeviceException(Reason.LOST, "a worker's message cannot be read: " + e, e);
    }
  }
}
