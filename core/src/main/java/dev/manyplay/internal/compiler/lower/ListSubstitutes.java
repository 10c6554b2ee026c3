package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.kernel.Terminates;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.Consumer;

/** What devices run for the methods of a constant list. Each takes the list's elements first. */
@Terminates
final class ListSubstitutes {
  private ListSubstitutes() {}

  private static final class Cursor implements Iterator<Object> {
    private final Object[] elements;
    private int next;

    Cursor(Object[] elements) {
      this.elements = elements;
    }

    @Override
    public boolean hasNext() {
      return next < elements.length;
    }

    @Override
    public Object next() {
      Object element = elements[next];
      next++;
      return element;
    }
  }

  static Object[] copy(Object[] elements) {
    Object[] copy = new Object[elements.length];
    for (int i = 0; i < copy.length; i++) {
      copy[i] = Objects.requireNonNull(elements[i]);
    }
    return copy;
  }

  static int size(Object[] elements) {
    return elements.length;
  }

  static boolean isEmpty(Object[] elements) {
    return elements.length == 0;
  }

  static Object get(Object[] elements, int index) {
    return elements[index];
  }

  static Object getFirst(Object[] elements) {
    return elements[0];
  }

  static Object getLast(Object[] elements) {
    return elements[elements.length - 1];
  }

  static boolean contains(Object[] elements, Object wanted) {
    return indexOf(elements, wanted) >= 0;
  }

  static int indexOf(Object[] elements, Object wanted) {
    for (int i = 0; i < elements.length; i++) {
      if (wanted == null ? elements[i] == null : wanted.equals(elements[i])) {
        return i;
      }
    }
    return -1;
  }

  static int lastIndexOf(Object[] elements, Object wanted) {
    for (int i = elements.length - 1; i >= 0; i--) {
      if (wanted == null ? elements[i] == null : wanted.equals(elements[i])) {
        return i;
      }
    }
    return -1;
  }

  static Iterator<Object> iterator(Object[] elements) {
    return new Cursor(elements);
  }

  static void forEach(Object[] elements, Consumer<Object> action) {
    Objects.requireNonNull(action);
    for (Object element : elements) {
      action.accept(element);
    }
  }
}
