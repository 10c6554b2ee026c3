package dev.manyplay.internal.search;

import dev.manyplay.Game;
import dev.manyplay.internal.engine.BareException;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;

/**
 * A kernel's runner has its own copies of a game's classes, so a caller could not catch an
 * exception of theirs. This makes it one of the user's classes, where the step that threw has
 * changed a tree and cannot be run again.
 */
public final class Reloaded {
  private Reloaded() {}

  /** Returns the same exception in the classes that {@code game} sees, or else a wrapper of it. */
  public static Throwable restore(Throwable thrown, Game game) {
    if (BareException.is(thrown)) {
      return BareException.renew(thrown);
    }
    ClassLoader own = thrown.getClass().getClassLoader();
    if (own == null || own.equals(Reloaded.class.getClassLoader())) {
      return thrown;
    }
    try {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(thrown);
      }
      try (ObjectInputStream in =
          new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass type) throws ClassNotFoundException {
              return Class.forName(type.getName(), false, game.getClass().getClassLoader());
            }
          }) {
        return (Throwable) in.readObject();
      }
    } catch (IOException | ClassNotFoundException e) {
      return new IllegalStateException(thrown.toString(), thrown);
    }
  }
}
