package dev.manyplay.internal.state;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Field;

/** Reads what a {@link GraphOutput} wrote. As with serialisation, the writer must be trusted. */
public final class GraphInput extends ObjectInputStream {
  private final ClassLoader loader;

  private GraphInput(byte[] bytes, ClassLoader loader) throws IOException {
    super(new ByteArrayInputStream(bytes));
    this.loader = loader;
    enableResolveObject(true);
  }

  public static Object read(byte[] bytes, ClassLoader loader)
      throws IOException, ClassNotFoundException {
    try (GraphInput in = new GraphInput(bytes, loader)) {
      Object[] objects = (Object[]) in.readObject();
      for (boolean plain : new boolean[] {true, false}) {
        for (Object object : objects) {
          for (Field field : Fields.of(object.getClass())) {
            if (GraphOutput.travels(field, plain)) {
              Fields.set(field, object, in.readObject());
            }
          }
        }
      }
      return in.readObject();
    }
  }

  @Override
  protected Class<?> resolveClass(ObjectStreamClass type)
      throws IOException, ClassNotFoundException {
    try {
      return Class.forName(type.getName(), false, loader);
    } catch (ClassNotFoundException perhapsPrimitive) {
      return super.resolveClass(type);
    }
  }

  /** Literals and small boxes get their identity back, since rules may compare them by it. */
  @Override
  protected Object resolveObject(Object read) throws IOException {
    if (read instanceof StandIns.StandIn standIn) {
      return standIn.resolve();
    } else if (read instanceof String text) {
      return text.intern();
    } else if (read instanceof Integer number) {
      return Integer.valueOf(number.intValue());
    } else if (read instanceof Character letter) {
      return Character.valueOf(letter.charValue());
    }
    return read instanceof Boolean truth ? Boolean.valueOf(truth.booleanValue()) : read;
  }
}
