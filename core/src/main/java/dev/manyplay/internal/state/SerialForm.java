package dev.manyplay.internal.state;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One object of the JDK, taken apart by serialisation: its own bytes, and the objects that it
 * refers to. That is the only way to see into a wrapper, a {@code Random} or a chained comparator
 * without JVM flags.
 */
final class SerialForm {
  private record Part(int index) implements Serializable {}

  final List<Object> parts = new ArrayList<>();
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

  private SerialForm() {}

  /** Returns null for an object that cannot be serialised. */
  static @Nullable SerialForm of(Object object) {
    if (!(object instanceof Serializable)) {
      return null;
    }
    SerialForm form = new SerialForm();
    try (ObjectOutputStream out = form.new Writer()) {
      out.writeObject(object);
    } catch (IOException e) {
      return null;
    }
    return form;
  }

  byte[] bytes() {
    return bytes.toByteArray();
  }

  /** Makes the object again around other parts. */
  Object with(@Nullable Object[] others) throws IOException, ClassNotFoundException {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes())) {
          {
            enableResolveObject(true);
          }

          @Override
          protected @Nullable Object resolveObject(Object read) {
            return read instanceof Part part ? others[part.index] : read;
          }
        }) {
      return in.readObject();
    }
  }

  private final class Writer extends ObjectOutputStream {
    private boolean begun;

    Writer() throws IOException {
      super(bytes);
      enableReplaceObject(true);
    }

    @Override
    protected Object replaceObject(Object written) {
      if (!begun) {
        begun = true;
        return written;
      }
      parts.add(written);
      return new Part(parts.size() - 1);
    }
  }
}
