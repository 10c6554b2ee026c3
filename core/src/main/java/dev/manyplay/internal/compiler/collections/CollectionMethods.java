package dev.manyplay.internal.compiler.collections;

import dev.manyplay.internal.kernel.Terminates;
import java.util.Collection;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Its public methods stand for those of {@link java.util.Collections}, and for the sorts of objects
 * in {@link java.util.Arrays}. Their loops have limits, since a collection may be the user's own.
 */
public final class CollectionMethods {
  private CollectionMethods() {}

  static boolean matches(@Nullable Object wanted, @Nullable Object element) {
    return wanted == null ? element == null : wanted.equals(element);
  }

  @SuppressWarnings({"unchecked", "NullAway"}) // It throws where the natural order would.
  private static int compare(
      @Nullable Object one,
      @Nullable Object other,
      @Nullable Comparator<? super @Nullable Object> order) {
    return order == null ? ((Comparable<Object>) one).compareTo(other) : order.compare(one, other);
  }

  static boolean containsAll(Collection<?> all, Collection<?> wanted) {
    for (Object element : wanted) {
      if (!all.contains(element)) {
        return false;
      }
    }
    return true;
  }

  public static void sort(List<Object> list) {
    list.sort(null);
  }

  public static void sort(List<Object> list, Comparator<Object> order) {
    list.sort(order);
  }

  public static void sort(Object[] elements) {
    sortFirst(elements.length, elements, null);
  }

  public static void sort(Object[] elements, Comparator<Object> order) {
    sortFirst(elements.length, elements, order);
  }

  /** Sorts by insertion. Every stable sort gives the same order. */
  @Terminates
  static void sortFirst(
      int count,
      @Nullable Object[] elements,
      @Nullable Comparator<? super @Nullable Object> order) {
    for (int next = 1; next < count; next++) {
      Object element = elements[next];
      int at = next;
      for (; at > 0 && compare(element, elements[at - 1], order) < 0; at--) {
        elements[at] = elements[at - 1];
      }
      elements[at] = element;
    }
  }

  public static void swap(List<Object> list, int one, int other) {
    Object moved = list.get(one);
    list.set(one, list.set(other, moved));
  }

  public static void reverse(List<Object> list) {
    for (int low = 0, high = list.size() - 1; low < high; low++, high--) {
      swap(list, low, high);
    }
  }

  public static void fill(List<Object> list, Object element) {
    for (int i = 0; i < list.size(); i++) {
      list.set(i, element);
    }
  }

  public static boolean addAll(Collection<Object> to, Object[] elements) {
    boolean changed = false;
    for (Object element : elements) {
      changed |= to.add(element);
    }
    return changed;
  }

  public static int frequency(Collection<?> elements, @Nullable Object wanted) {
    int count = 0;
    for (Object element : elements) {
      count += matches(wanted, element) ? 1 : 0;
    }
    return count;
  }

  public static Object min(Collection<?> elements) {
    return extreme(elements, null, -1);
  }

  public static Object min(Collection<?> elements, Comparator<Object> order) {
    return extreme(elements, order, -1);
  }

  public static Object max(Collection<?> elements) {
    return extreme(elements, null, 1);
  }

  public static Object max(Collection<?> elements, Comparator<Object> order) {
    return extreme(elements, order, 1);
  }

  /** Of equal elements, the first wins. */
  private static Object extreme(
      Collection<?> elements, @Nullable Comparator<Object> order, int sign) {
    Iterator<?> rest = elements.iterator();
    Object best = rest.next();
    while (rest.hasNext()) {
      Object element = rest.next();
      best = Integer.signum(compare(element, best, order)) == sign ? element : best;
    }
    return best;
  }
}
