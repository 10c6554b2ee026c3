package dev.manyplay.internal.compiler.collections;

import dev.manyplay.Shared;
import dev.manyplay.internal.kernel.Terminates;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Stands for an {@link ArrayDeque}, as a ring. Any change during an iteration throws, where the JDK
 * notices only some.
 */
@Terminates
@SuppressWarnings("serial")
public final class BoundedDeque extends ArrayDeque<Object> implements Substitute {
  private final Object[] slots;
  @Shared private final String place;
  private int head;
  private int size;
  private int changes;

  public BoundedDeque(int bound, String place) {
    super(0);
    slots = new Object[bound];
    this.place = place;
  }

  public BoundedDeque(int expected, int bound, String place) {
    this(bound, place);
  }

  public BoundedDeque(Collection<?> contents, int bound, String place) {
    this(bound, place);
    addAll(contents);
  }

  @Override
  public int word(int index) {
    return size;
  }

  @Override
  public void setWord(int index, int word) {
    head = 0;
    size = word;
    changes = 0;
  }

  @Override
  public @Nullable Object slot(int index) {
    return index < size ? slots[wrapped(index)] : null;
  }

  private int wrapped(int index) {
    int at = head + index;
    return Math.min(at, at - slots.length & Integer.MAX_VALUE);
  }

  @Override
  public int size() {
    return size;
  }

  @Override
  public boolean isEmpty() {
    return size == 0;
  }

  @Override
  public void addFirst(Object element) {
    Capacity.require(place, size + 1, slots.length);
    head = wrapped(slots.length - 1);
    slots[head] = Objects.requireNonNull(element);
    size++;
    changes++;
  }

  @Override
  public void addLast(Object element) {
    Capacity.require(place, size + 1, slots.length);
    slots[wrapped(size++)] = Objects.requireNonNull(element);
    changes++;
  }

  @Override
  public boolean add(Object element) {
    addLast(element);
    return true;
  }

  @Override
  public boolean offer(Object element) {
    return add(element);
  }

  @Override
  public boolean offerLast(Object element) {
    return add(element);
  }

  @Override
  public boolean offerFirst(Object element) {
    addFirst(element);
    return true;
  }

  @Override
  public void push(Object element) {
    addFirst(element);
  }

  @Override
  public boolean addAll(Collection<?> others) {
    int before = size;
    for (Object element : others) {
      addLast(element);
    }
    return size > before;
  }

  private void checkNotEmpty() {
    if (size == 0) {
      throw new NoSuchElementException();
    }
  }

  @Override
  public Object getFirst() {
    checkNotEmpty();
    return slots[head];
  }

  @Override
  public Object getLast() {
    checkNotEmpty();
    return slots[wrapped(size - 1)];
  }

  @Override
  public Object element() {
    return getFirst();
  }

  @Override
  public @Nullable Object peekFirst() {
    return size == 0 ? null : getFirst();
  }

  @Override
  public @Nullable Object peekLast() {
    return size == 0 ? null : getLast();
  }

  @Override
  public @Nullable Object peek() {
    return peekFirst();
  }

  @Override
  public Object removeFirst() {
    Object first = getFirst();
    head = wrapped(1);
    size--;
    changes++;
    return first;
  }

  @Override
  public Object removeLast() {
    Object last = getLast();
    size--;
    changes++;
    return last;
  }

  @Override
  public Object pop() {
    return removeFirst();
  }

  @Override
  public Object remove() {
    return removeFirst();
  }

  @Override
  public boolean remove(@Nullable Object wanted) {
    return removeFirstOccurrence(wanted);
  }

  @Override
  public @Nullable Object pollFirst() {
    return size == 0 ? null : removeFirst();
  }

  @Override
  public @Nullable Object pollLast() {
    return size == 0 ? null : removeLast();
  }

  @Override
  public @Nullable Object poll() {
    return pollFirst();
  }

  private int find(@Nullable Object wanted) {
    for (int i = 0, count = size; wanted != null && i < count; i++) {
      if (wanted.equals(slots[wrapped(i)])) {
        return i;
      }
    }
    return -1;
  }

  @Override
  public boolean contains(@Nullable Object wanted) {
    return find(wanted) >= 0;
  }

  @Override
  public boolean containsAll(Collection<?> others) {
    return CollectionMethods.containsAll(this, others);
  }

  @Override
  public boolean removeFirstOccurrence(@Nullable Object wanted) {
    int index = find(wanted);
    if (index >= 0) {
      removeAt(index);
    }
    return index >= 0;
  }

  private void removeAt(int index) {
    size--;
    for (int i = index; i < size; i++) {
      slots[wrapped(i)] = slots[wrapped(i + 1)];
    }
    changes++;
  }

  @Override
  public boolean removeIf(Predicate<? super Object> filter) {
    Objects.requireNonNull(filter);
    // The filter may read the deque, so nothing moves until it has seen every element.
    int[] doomed = new int[(slots.length + 31) >> 5];
    int before = size;
    int index = 0;
    for (Object element : this) {
      doomed[index >> 5] |= filter.test(element) ? 1 << index : 0;
      index++;
    }
    while (--index >= 0) {
      if ((doomed[index >> 5] >> index & 1) != 0) {
        removeAt(index);
      }
    }
    return size < before;
  }

  @Override
  public boolean removeAll(Collection<?> others) {
    return removeIf(others::contains);
  }

  @Override
  public void clear() {
    size = 0;
    changes++;
  }

  @Override
  public void forEach(Consumer<? super Object> action) {
    Objects.requireNonNull(action);
    for (Object element : this) {
      action.accept(element);
    }
  }

  @Override
  public Iterator<Object> iterator() {
    return new Cursor(false);
  }

  @Override
  public Iterator<Object> descendingIterator() {
    return new Cursor(true);
  }

  private final class Cursor implements Iterator<Object> {
    private final boolean descending;
    private int left = size;
    private int seen = changes;
    private int last = -1;

    Cursor(boolean descending) {
      this.descending = descending;
    }

    @Override
    public boolean hasNext() {
      if (changes != seen) {
        throw new ConcurrentModificationException("a deque changed during an iteration over it");
      }
      return left > 0;
    }

    @Override
    public Object next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      last = descending ? left - 1 : size - left;
      left--;
      return slots[wrapped(last)];
    }

    @Override
    public void remove() {
      if (last < 0 || changes != seen) {
        throw new IllegalStateException();
      }
      removeAt(last);
      last = -1;
      seen = changes;
    }
  }
}
