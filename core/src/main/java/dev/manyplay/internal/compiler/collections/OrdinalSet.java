package dev.manyplay.internal.compiler.collections;

import dev.manyplay.Shared;
import dev.manyplay.internal.kernel.Terminates;
import java.util.AbstractSet;
import java.util.Collection;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Stands for an {@link EnumSet} of up to 64 constants. That class cannot be extended, so the JVM
 * runs the real one, and only lowering takes this for it.
 */
@Terminates
@SuppressWarnings({"EnumOrdinal", "EqualsHashCode"})
public final class OrdinalSet extends AbstractSet<Object> implements Substitute {
  @Shared private final Object[] constants;
  private long bits;

  public OrdinalSet(Object[] constants) {
    this.constants = constants;
  }

  private static EnumSet<?> of(Object[] constants, long bits) {
    OrdinalSet set = new OrdinalSet(constants);
    set.bits = bits & (constants.length == 0 ? 0 : -1L >>> -constants.length);
    return (EnumSet<?>) (Object) set;
  }

  public static EnumSet<?> of(Enum<?> a) {
    return range(a, a);
  }

  public static EnumSet<?> of(Enum<?> a, Enum<?> b) {
    return with(of(a), b);
  }

  public static EnumSet<?> of(Enum<?> a, Enum<?> b, Enum<?> c) {
    return with(of(a, b), c);
  }

  public static EnumSet<?> of(Enum<?> a, Enum<?> b, Enum<?> c, Enum<?> d) {
    return with(of(a, b, c), d);
  }

  public static EnumSet<?> of(Enum<?> a, Enum<?> b, Enum<?> c, Enum<?> d, Enum<?> e) {
    return with(of(a, b, c, d), e);
  }

  public static EnumSet<?> of(Enum<?> first, Enum<?>[] rest) {
    EnumSet<?> set = of(first);
    for (Enum<?> constant : rest) {
      with(set, constant);
    }
    return set;
  }

  private static EnumSet<?> with(EnumSet<?> set, Enum<?> constant) {
    ((OrdinalSet) (Object) set).add(constant);
    return set;
  }

  public static EnumSet<?> noneOf(Class<?> type) {
    return of(type.getEnumConstants(), 0);
  }

  public static EnumSet<?> allOf(Class<?> type) {
    return of(type.getEnumConstants(), -1);
  }

  public static EnumSet<?> range(Enum<?> from, Enum<?> to) {
    if (from.ordinal() > to.ordinal()) {
      throw new IllegalArgumentException();
    }
    long bits = -1L << from.ordinal() & -1L >>> ~to.ordinal();
    return of(from.getDeclaringClass().getEnumConstants(), bits);
  }

  public static EnumSet<?> copyOf(EnumSet<?> set) {
    return set.clone();
  }

  /** Lowering admits only an {@code EnumSet}. */
  public static EnumSet<?> copyOf(Collection<?> set) {
    return ((EnumSet<?>) set).clone();
  }

  public static EnumSet<?> complementOf(EnumSet<?> set) {
    OrdinalSet other = (OrdinalSet) (Object) set;
    return of(other.constants, ~other.bits);
  }

  @Override
  public EnumSet<?> clone() {
    return of(constants, bits);
  }

  /** Returns an object's ordinal if it is one of the constants, and else -1. */
  static int ordinalIn(Object[] constants, @Nullable Object key) {
    return key instanceof Enum<?> constant
            && constant.ordinal() < constants.length
            && constants[constant.ordinal()] == constant
        ? constant.ordinal()
        : -1;
  }

  /** Returns some bits with one half replaced. Setting the low half clears the high one. */
  static long withWord(long bits, int index, int word) {
    return index == 0 ? word & 0xFFFF_FFFFL : bits | (long) word << 32;
  }

  @Override
  public int word(int index) {
    return (int) (bits >>> (32 * index));
  }

  @Override
  public void setWord(int index, int word) {
    bits = withWord(bits, index, word);
  }

  private long bit(@Nullable Object element) {
    int ordinal = ordinalIn(constants, element);
    return ordinal < 0 ? 0 : 1L << ordinal;
  }

  private boolean become(long next) {
    boolean changed = next != bits;
    bits = next;
    return changed;
  }

  @Override
  public int size() {
    return Long.bitCount(bits);
  }

  @Override
  public boolean isEmpty() {
    return bits == 0;
  }

  @Override
  public boolean contains(@Nullable Object element) {
    return (bits & bit(element)) != 0;
  }

  @Override
  public boolean containsAll(Collection<?> others) {
    return CollectionMethods.containsAll(this, others);
  }

  @Override
  public boolean add(Object element) {
    long bit = bit(element);
    if (bit == 0) {
      throw new ClassCastException();
    }
    return become(bits | bit);
  }

  @Override
  public boolean addAll(Collection<?> others) {
    long before = bits;
    for (Object element : others) {
      add(element);
    }
    return bits != before;
  }

  @Override
  public boolean remove(@Nullable Object element) {
    return become(bits & ~bit(element));
  }

  @Override
  public boolean removeIf(Predicate<? super Object> filter) {
    Objects.requireNonNull(filter);
    boolean found = false;
    for (Object element : this) {
      if (filter.test(element)) {
        remove(element);
        found = true;
      }
    }
    return found;
  }

  @Override
  public boolean removeAll(Collection<?> others) {
    return become(bits & ~bitsOf(others));
  }

  @Override
  public boolean retainAll(Collection<?> others) {
    return become(bits & bitsOf(others));
  }

  private long bitsOf(Collection<?> others) {
    long found = 0;
    for (Object element : others) {
      found |= bit(element);
    }
    return found;
  }

  @Override
  public void clear() {
    bits = 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Set<?> set && set.size() == size() && containsAll(set);
  }

  @Override
  public Iterator<Object> iterator() {
    return new Cursor();
  }

  private final class Cursor implements Iterator<Object> {
    private long unseen = bits;
    private long last;

    @Override
    public boolean hasNext() {
      return unseen != 0;
    }

    @Override
    public Object next() {
      if (unseen == 0) {
        throw new NoSuchElementException();
      }
      last = Long.lowestOneBit(unseen);
      unseen ^= last;
      return constants[Long.bitCount(last - 1)];
    }

    @Override
    public void remove() {
      if (last == 0) {
        throw new IllegalStateException();
      }
      bits &= ~last;
      last = 0;
    }
  }
}
