package dev.manyplay.internal.compiler.collections;

import dev.manyplay.Shared;
import dev.manyplay.internal.kernel.Terminates;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Stands for an {@link ArrayList}. */
@Terminates
// The methods without @Override came with Java 21.
@SuppressWarnings({"serial", "MissingOverride", "EqualsHashCode"})
public final class BoundedList extends ArrayList<@Nullable Object> implements Substitute {
  private final @Nullable Object[] slots;
  @Shared private final String place;
  private int size;
  private int changes;

  public BoundedList(int bound, String place) {
    slots = new Object[bound];
    this.place = place;
  }

  public BoundedList(int expected, int bound, String place) {
    this(bound, place);
    if (expected < 0) {
      throw new IllegalArgumentException();
    }
  }

  public BoundedList(Collection<?> contents, int bound, String place) {
    this(bound, place);
    addAll(contents);
  }

  @Override
  public int word(int index) {
    return size;
  }

  @Override
  public void setWord(int index, int word) {
    size = word;
    changes = 0;
  }

  @Override
  public @Nullable Object slot(int index) {
    return index < size ? slots[index] : null;
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean isEmpty() {
    return size == 0;
  }

  /** Returns the size in a form that shows a compiler that loops up to it stay in the array. */
  private int used() {
    return Math.min(size, slots.length);
  }

  private static int below(int index, int end) {
    if (Integer.compareUnsigned(index, end) >= 0) {
      throw new IndexOutOfBoundsException();
    }
    return index;
  }

  @Override
  public @Nullable Object get(int index) {
    return slots[below(index, size)];
  }

  public @Nullable Object getFirst() {
    return get(0);
  }

  public @Nullable Object getLast() {
    return get(size - 1);
  }

  @Override
  public @Nullable Object set(int index, @Nullable Object element) {
    Object old = get(index);
    slots[index] = element;
    return old;
  }

  @Override
  public boolean add(@Nullable Object element) {
    Capacity.require(place, size + 1, slots.length);
    slots[size++] = element;
    changes++;
    return true;
  }

  @Override
  public void add(int index, @Nullable Object element) {
    below(index, size + 1);
    Capacity.require(place, size + 1, slots.length);
    for (int i = size; i > index; i--) {
      slots[i] = slots[i - 1];
    }
    slots[index] = element;
    size++;
    changes++;
  }

  public void addFirst(@Nullable Object element) {
    add(0, element);
  }

  public void addLast(@Nullable Object element) {
    add(element);
  }

  @Override
  public boolean addAll(Collection<?> others) {
    int count = others.size();
    Capacity.require(place, size + count, slots.length);
    // The size changes last, so that a list can be added to itself.
    int end = size;
    if (others instanceof BoundedList list) {
      for (int i = 0, last = list.used(); i < last; i++) {
        slots[end++] = list.slots[i];
      }
    } else {
      for (Object element : others) {
        slots[below(end++, slots.length)] = element;
      }
    }
    size = end;
    changes++;
    return count > 0;
  }

  @Override
  public @Nullable Object remove(int index) {
    Object old = get(index);
    for (int i = Math.max(index, 0), last = used() - 1; i < last; i++) {
      slots[i] = slots[i + 1];
    }
    size--;
    changes++;
    return old;
  }

  @Override
  public boolean remove(@Nullable Object wanted) {
    int index = indexOf(wanted);
    if (index >= 0) {
      remove(index);
    }
    return index >= 0;
  }

  public @Nullable Object removeFirst() {
    return remove(0);
  }

  public @Nullable Object removeLast() {
    Object last = getLast();
    size--;
    changes++;
    return last;
  }

  @Override
  public boolean removeIf(Predicate<? super @Nullable Object> filter) {
    Objects.requireNonNull(filter);
    // The filter may read the list, so nothing moves until it has seen every element.
    int[] doomed = new int[(slots.length + 31) >> 5];
    int seen = changes;
    int count = used();
    for (int i = 0; i < count; i++) {
      doomed[i >> 5] |= filter.test(slots[i]) ? 1 << i : 0;
      checkUnchanged(seen);
    }
    int kept = 0;
    for (int i = 0; i < count; i++) {
      if ((doomed[i >> 5] >> i & 1) == 0) {
        slots[kept++] = slots[i];
      }
    }
    size = kept;
    changes += count - kept;
    return kept < count;
  }

  @Override
  public boolean removeAll(Collection<?> others) {
    return removeIf(others::contains);
  }

  @Override
  public boolean retainAll(Collection<?> others) {
    Objects.requireNonNull(others);
    return removeIf(element -> !others.contains(element));
  }

  @Override
  public void clear() {
    size = 0;
    changes++;
  }

  @Override
  public boolean contains(@Nullable Object wanted) {
    return indexOf(wanted) >= 0;
  }

  @Override
  public boolean containsAll(Collection<?> others) {
    return CollectionMethods.containsAll(this, others);
  }

  @Override
  public int indexOf(@Nullable Object wanted) {
    for (int i = 0, count = used(); i < count; i++) {
      if (CollectionMethods.matches(wanted, slots[i])) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public int lastIndexOf(@Nullable Object wanted) {
    for (int i = size - 1; i >= 0; i--) {
      if (CollectionMethods.matches(wanted, slots[i])) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof List<?> list) || list.size() != size) {
      return false;
    }
    for (int i = 0, count = other == this ? 0 : size; i < count; i++) {
      if (!Objects.equals(slots[i], list.get(i))) {
        return false;
      }
    }
    return true;
  }

  @Override
  public void forEach(Consumer<? super @Nullable Object> action) {
    Objects.requireNonNull(action);
    int seen = changes;
    for (int i = 0; i < size; i++) {
      action.accept(slots[i]);
      checkUnchanged(seen);
    }
  }

  @Override
  public void replaceAll(UnaryOperator<@Nullable Object> change) {
    Objects.requireNonNull(change);
    int seen = changes;
    for (int i = 0; i < size; i++) {
      slots[i] = change.apply(slots[i]);
      checkUnchanged(seen);
    }
    changes++;
  }

  @Override
  public void sort(@Nullable Comparator<? super @Nullable Object> order) {
    int seen = changes;
    CollectionMethods.sortFirst(size, slots, order);
    checkUnchanged(seen);
    changes++;
  }

  private void checkUnchanged(int seen) {
    if (changes != seen) {
      throw new ConcurrentModificationException();
    }
  }

  @Override
  public Iterator<@Nullable Object> iterator() {
    return new Cursor();
  }

  private final class Cursor implements Iterator<@Nullable Object> {
    private int next;
    private int seen = changes;
    private boolean removable;

    @Override
    public boolean hasNext() {
      return next != size;
    }

    @Override
    public @Nullable Object next() {
      checkUnchanged(seen);
      if (next >= size) {
        throw new NoSuchElementException();
      }
      removable = true;
      return slots[next++];
    }

    @Override
    public void remove() {
      checkUnchanged(seen);
      if (!removable) {
        throw new IllegalStateException();
      }
      BoundedList.this.remove(--next);
      removable = false;
      seen = changes;
    }
  }
}
