package dev.manyplay.internal.compiler.collections;

import dev.manyplay.Shared;
import dev.manyplay.internal.kernel.Terminates;
import java.util.AbstractCollection;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Stands for an {@link EnumMap} of up to 64 keys. The default methods of {@link Map}, such as
 * {@code merge}, run on it as they are.
 */
@Terminates
@SuppressWarnings({"serial", "unchecked", "NullAway"}) // A value is null only if the user's was.
public final class OrdinalMap<K extends Enum<K>, V> extends EnumMap<K, V> implements Substitute {
  @Shared private final Object[] keys;
  private final Object[] slots;
  private long present;

  public OrdinalMap(Object[] keys) {
    // The map that this extends stays empty, so any key type serves.
    super((Class<K>) (Class<?>) TimeUnit.class);
    this.keys = keys;
    slots = new Object[keys.length];
  }

  public OrdinalMap(Class<K> type) {
    this(type.getEnumConstants());
  }

  public OrdinalMap(EnumMap<K, V> other) {
    this(((OrdinalMap<K, V>) other).keys);
    putAll(other);
  }

  @Override
  public int word(int index) {
    return (int) (present >>> (32 * index));
  }

  @Override
  public void setWord(int index, int word) {
    present = OrdinalSet.withWord(present, index, word);
  }

  @Override
  public V slot(int index) {
    return has(index) ? (V) slots[index] : null;
  }

  private boolean has(int index) {
    // A GPU shifts an int faster than a long.
    int bits = keys.length <= Integer.SIZE ? (int) present >>> index : (int) (present >>> index);
    return index >= 0 && (bits & 1) != 0;
  }

  @Override
  public int size() {
    return Long.bitCount(present);
  }

  @Override
  public boolean isEmpty() {
    return present == 0;
  }

  @Override
  public boolean containsKey(@Nullable Object key) {
    return has(OrdinalSet.ordinalIn(keys, key));
  }

  @Override
  public boolean containsValue(@Nullable Object wanted) {
    return CollectionMethods.frequency(values(), wanted) > 0;
  }

  @Override
  public V get(@Nullable Object key) {
    return slot(OrdinalSet.ordinalIn(keys, key));
  }

  @Override
  public V getOrDefault(@Nullable Object key, V otherwise) {
    int index = OrdinalSet.ordinalIn(keys, key);
    return has(index) ? (V) slots[index] : otherwise;
  }

  @Override
  public V put(K key, V value) {
    int index = OrdinalSet.ordinalIn(keys, key);
    if (index < 0) {
      throw new ClassCastException();
    }
    V old = slot(index);
    slots[index] = value;
    present |= 1L << index;
    return old;
  }

  @Override
  public void putAll(Map<? extends K, ? extends V> others) {
    others.forEach(this::put);
  }

  @Override
  public V remove(@Nullable Object key) {
    int index = OrdinalSet.ordinalIn(keys, key);
    V old = slot(index);
    present &= index < 0 ? -1 : ~(1L << index);
    return old;
  }

  @Override
  public void clear() {
    present = 0;
  }

  @Override
  public void forEach(BiConsumer<? super K, ? super V> action) {
    Objects.requireNonNull(action);
    for (int i = 0; i < keys.length; i++) {
      if (has(i)) {
        action.accept((K) keys[i], (V) slots[i]);
      }
    }
  }

  @Override
  public void replaceAll(BiFunction<? super K, ? super V, ? extends V> change) {
    Objects.requireNonNull(change);
    forEach((key, value) -> new Pair(key).setValue(change.apply(key, value)));
  }

  @Override
  public Set<K> keySet() {
    return new View<>(index -> (K) keys[index]);
  }

  @Override
  public Set<Entry<K, V>> entrySet() {
    return new View<>(index -> new Pair((K) keys[index]));
  }

  @Override
  public Collection<V> values() {
    return new Values();
  }

  private final class Values extends AbstractCollection<V> {
    @Override
    public int size() {
      return OrdinalMap.this.size();
    }

    @Override
    public Iterator<V> iterator() {
      return new Cursor<>(index -> (V) slots[index]);
    }
  }

  private final class View<T> extends AbstractSet<T> {
    private final IntFunction<T> element;

    View(IntFunction<T> element) {
      this.element = element;
    }

    @Override
    public int size() {
      return OrdinalMap.this.size();
    }

    @Override
    public Iterator<T> iterator() {
      return new Cursor<>(element);
    }
  }

  /** Sees the changes that are made while it runs, as the JDK's does. */
  @Terminates
  private final class Cursor<T> implements Iterator<T> {
    private final IntFunction<T> element;
    private int next;
    private int last = -1;

    Cursor(IntFunction<T> element) {
      this.element = element;
    }

    @Override
    public boolean hasNext() {
      while (next < keys.length && !has(next)) {
        next++;
      }
      return next < keys.length;
    }

    @Override
    public T next() {
      if (!hasNext()) {
        throw new NoSuchElementException();
      }
      last = next++;
      return element.apply(last);
    }

    @Override
    public void remove() {
      if (last < 0) {
        throw new IllegalStateException();
      }
      present &= ~(1L << last);
      last = -1;
    }
  }

  private final class Pair implements Entry<K, V> {
    private final K key;

    Pair(K key) {
      this.key = key;
    }

    @Override
    public K getKey() {
      return key;
    }

    @Override
    public V getValue() {
      return get(key);
    }

    @Override
    public V setValue(V value) {
      if (!containsKey(key)) {
        throw new IllegalStateException("an entry of an EnumMap was set after its removal");
      }
      return put(key, value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Entry<?, ?> entry
          && key == entry.getKey()
          && Objects.equals(getValue(), entry.getValue());
    }

    @Override
    public int hashCode() {
      return key.hashCode() ^ Objects.hashCode(getValue());
    }
  }
}
