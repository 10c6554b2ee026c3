package dev.manyplay.internal.state;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Hashes an object graph by its contents and aliases, apart from transient fields and
 * {@code @Shared} objects. No identity hash enters it, and no order of a hash collection.
 */
public final class DeepHash {
  private final @Nullable DeepHash outer;
  private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>();
  private final List<Object> found = new ArrayList<>();
  private final int firstNumber;
  private long hash = 1;

  private DeepHash(@Nullable DeepHash outer) {
    this.outer = outer;
    firstNumber = outer == null ? 0 : outer.firstNumber + outer.found.size();
  }

  public static long of(@Nullable Object root) {
    DeepHash hasher = new DeepHash(null);
    hasher.add(root);
    return hasher.finish();
  }

  private long finish() {
    for (int i = 0; i < found.size(); i++) {
      ClassShape shape = ClassShape.of(found.get(i));
      if (shape.base != null || !JdkContainers.isUnordered(found.get(i))) {
        addContents(found.get(i), shape);
      }
    }
    // Last, and each entry by itself, so that their order gives no object its number.
    for (Object object : found) {
      if (JdkContainers.isUnordered(object)) {
        addUnordered(object);
      }
    }
    return hash;
  }

  private void addUnordered(Object container) {
    @Nullable Object[] contents = JdkContainers.contents(container);
    int each = container instanceof Map ? 2 : 1;
    long sum = 0;
    for (int i = 0; i < contents.length; i += each) {
      DeepHash entry = new DeepHash(this);
      for (int j = i; j < i + each; j++) {
        entry.add(contents[j]);
      }
      sum += entry.finish();
    }
    mix(sum);
  }

  private void add(@Nullable Object object) {
    if (object == null) {
      mix(0);
      return;
    }
    ClassShape shape = ClassShape.of(object);
    if (shape.constant || object instanceof Record) {
      mix(shape.nameHash);
      addContents(object, shape);
      return;
    }
    for (DeepHash scope = this; scope != null; scope = scope.outer) {
      Integer number = scope.numbers.get(object);
      if (number != null) {
        mix(~number);
        return;
      }
    }
    // The class of an immutable collection depends on how it was made.
    mix(shape.form == ClassShape.Form.JDK ? 2 : shape.nameHash);
    numbers.put(object, firstNumber + found.size());
    found.add(object);
  }

  private void addContents(Object object, ClassShape shape) {
    switch (shape.form) {
      case VALUE -> addValue(object);
      case ARRAY -> addElements(object);
      case JDK -> addJdk(object);
      case FIELDS, CONSTRUCTED -> {
        if (shape.base != null && !shape.base.isHashed()) {
          addElements(JdkContainers.contents(object));
        }
        for (int i = 0; i < shape.common.length; i++) {
          Field field = shape.fields.get(i);
          if (!shape.common[i] || (field.getType().isPrimitive() && !Fields.isTransient(field))) {
            add(Fields.get(field, object));
          }
        }
      }
    }
  }

  private void addValue(Object value) {
    if (value instanceof Integer || value instanceof Long) {
      mix(((Number) value).longValue());
    } else if (value instanceof Double number) {
      mix(Double.doubleToLongBits(number));
    } else if (value instanceof Boolean flag) {
      mix(flag ? 1 : 0);
    } else if (value instanceof Enum<?> constant) {
      mix(Packing.code(constant));
    } else if (value.getClass() != Object.class && !value.getClass().isHidden()) {
      String text = value.toString();
      mix(text.length());
      text.chars().forEach(this::mix);
    }
  }

  private void addElements(Object array) {
    int length = Array.getLength(array);
    mix(length);
    if (array instanceof Object[] elements) {
      for (Object element : elements) {
        add(element);
      }
    } else {
      int[] words =
          new int[array instanceof long[] || array instanceof double[] ? 2 * length : length];
      Packing.packArray(array, words, 0);
      for (int word : words) {
        mix(word);
      }
    }
  }

  private void addJdk(Object object) {
    if (object instanceof BitSet bits) {
      addElements(bits.toLongArray());
    } else if (object instanceof StringBuilder text) {
      addValue(text);
    } else if (object instanceof Collection
        || object instanceof Map
        || object instanceof Optional) {
      if (GraphWalk.isWrapper(object)) {
        GraphWalk.parts(object).forEach(this::add);
      } else {
        addElements(JdkContainers.contents(object));
      }
    } else {
      SerialForm form = SerialForm.of(object);
      if (form != null) {
        addElements(form.bytes());
        form.parts.forEach(this::add);
      }
    }
  }

  private void mix(long word) {
    hash = (hash ^ word) * 0xD6E8_FEB8_6659_FD93L + 1;
    hash = (hash ^ (hash >>> 32)) * 0xD6E8_FEB8_6659_FD93L;
    hash ^= hash >>> 32;
  }
}
