package dev.manyplay.internal.state;

import dev.manyplay.internal.state.VariableLayout.Container;
import dev.manyplay.internal.state.VariableLayout.Holder;
import dev.manyplay.internal.state.VariableLayout.Member;
import dev.manyplay.internal.state.VariableLayout.PackedReferences;
import dev.manyplay.internal.state.VariableLayout.Pool;
import dev.manyplay.internal.state.VariableLayout.Variant;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Packs and unpacks the variable part of one state, by reflection. The state may be of the user's
 * classes or of their twins. One thread at a time.
 */
public final class VariableCodec {
  private static final UnaryOperator<Object> SAME = constant -> constant;
  private static final @Nullable Object[] NO_CONSTANTS = {};

  private final VariableLayout layout;
  private final Object[] nodes;
  private final UnaryOperator<Class<?>> classOf;
  private final UnaryOperator<Object> constantOf;
  private final IdentityHashMap<Object, Object> translated = new IdentityHashMap<>();
  private final IdentityHashMap<Pool, List<Object>> pooled = new IdentityHashMap<>();
  private final IdentityHashMap<Pool, Supplier<Object>> makers = new IdentityHashMap<>();
  private final IdentityHashMap<Pool, Class<?>> classes = new IdentityHashMap<>();
  private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>();

  /** The records and the members of pools that the last packing met. */
  final List<Object> met = new ArrayList<>();

  private int[] words = {};
  private int start;

  VariableCodec(VariableLayout layout, Object[] nodes) {
    this(
        layout,
        nodes,
        type -> type,
        SAME,
        container -> () -> container.kind().create(container.keyType()));
  }

  /** Takes what stands for each class, constant and new collection of the layout in this state. */
  public VariableCodec(
      VariableLayout layout,
      Object[] nodes,
      UnaryOperator<Class<?>> classOf,
      UnaryOperator<Object> constantOf,
      Function<Container, Supplier<Object>> makerOf) {
    this.layout = layout;
    this.nodes = nodes;
    this.classOf = classOf;
    this.constantOf = constantOf;
    for (Pool pool : layout.pools()) {
      pooled.put(pool, new ArrayList<>());
      Class<?> type = type(pool.type);
      Supplier<Object> maker =
          pool.container != null
              ? makerOf.apply(pool.container)
              : type.isArray()
                  ? () -> Array.newInstance(type.getComponentType(), pool.length)
                  : () -> Instances.blank(type);
      makers.put(pool, maker);
      classes.put(pool, pool.container == null ? type : maker.get().getClass());
    }
  }

  /** Asks now for all that stands for the layout's classes and constants. */
  public VariableCodec resolved() {
    layout.holders().forEach(holder -> resolve(holder.references()));
    for (Container container : layout.allContainers()) {
      IntStream.range(0, container.keys().size()).forEach(ordinal -> key(container, ordinal));
      resolve(container.slots());
    }
    layout.pools().forEach(pool -> resolve(pool.type, pool.members));
    return this;
  }

  private void resolve(@Nullable PackedReferences packed) {
    if (packed != null) {
      referents(packed);
      packed.variants().forEach(variant -> resolve(variant.type(), variant.members()));
    }
  }

  private void resolve(Class<?> owner, List<Member> members) {
    type(owner);
    members.forEach(member -> resolve(member.references()));
  }

  /** Returns how many members of a pool the last state had. */
  public int count(Pool pool) {
    return members(pool).size();
  }

  private List<Object> members(Pool pool) {
    return Objects.requireNonNull(pooled.get(pool));
  }

  private void begin(int[] packed, int at) {
    words = packed;
    start = at;
    pooled.values().forEach(List::clear);
    numbers.clear();
    met.clear();
  }

  /**
   * Writes the words of a state that starts at an offset.
   *
   * @throws IllegalArgumentException if they cannot hold it, naming the field
   */
  public void pack(int[] to, int at) {
    begin(to, at);
    Arrays.fill(to, at + layout.start(), at + layout.end(), 0);
    for (Holder holder : layout.holders()) {
      int index = 0;
      for (int node : holder.group().nodes()) {
        for (Object value :
            StateLayout.held(holder.field() == null ? null : field(holder.field()), nodes[node])) {
          write(holder.references(), index++, value);
        }
      }
    }
    for (Container container : layout.containers()) {
      for (int i = 0; i < container.count(); i++) {
        pack(container, i, nodes[container.nodes().get(i)]);
      }
    }
    for (boolean more = true; more; ) {
      more = false;
      for (Pool pool : layout.pools()) {
        for (int done = start + pool.count.at(); words[done] < count(pool); words[done]++) {
          pack(pool, words[done], members(pool).get(words[done]));
          more = true;
        }
      }
    }
  }

  private void pack(Pool pool, int index, Object object) {
    if (pool.container != null) {
      pack(pool.container, index, object);
    } else if (object instanceof Object[] elements) {
      for (int i = 0; i < elements.length; i++) {
        write(
            Objects.requireNonNull(pool.members.get(0).references()),
            index * pool.length + i,
            elements[i]);
      }
    } else if (pool.type.isArray()) {
      Packing.packArray(object, words, wordOf(pool.members.get(0), index * pool.length));
    } else {
      write(pool.members, index, object);
    }
  }

  private void pack(Container container, int member, Object collection) {
    int first = start + container.words().at() + member * container.wordsEach();
    int size = CollectionKind.extent(collection);
    if (size > container.bound()) {
      throw new IllegalArgumentException(
          "%s holds %s, which is past @AtMost(%s) on %s; raise it"
              .formatted(container.path(), size, container.bound(), container.place()));
    }
    PackedReferences slots = container.slots();
    int slot = member * container.bound();
    if (container.kind().isSequence()) {
      words[first] = size;
      for (Object element : (Collection<?>) collection) {
        write(Objects.requireNonNull(slots), slot++, element);
      }
      return;
    }
    for (int i = 0; i < container.bound(); i++) {
      boolean present;
      if (collection instanceof BitSet bits) {
        present = bits.get(i);
      } else if (collection instanceof Map<?, ?> map) {
        present = map.containsKey(key(container, i));
        write(Objects.requireNonNull(slots), slot + i, map.get(key(container, i)));
      } else {
        present = ((Set<?>) collection).contains(key(container, i));
      }
      words[first + i / 32] |= present ? 1 << i : 0;
    }
  }

  private void write(PackedReferences packed, int index, @Nullable Object value) {
    if (value == null) {
      return;
    }
    int at = start + packed.codes().at() + index;
    int known = referents(packed).encode(value, nodes);
    if (known > 0) {
      words[at] = known;
      return;
    }
    int code = packed.referents().codes();
    for (Pool pool : packed.pools()) {
      if (value.getClass() == classes.get(pool)
          && (!pool.type.isArray() || Array.getLength(value) == pool.length)) {
        words[at] = code + number(pool, value);
        return;
      }
      code += pool.capacity;
    }
    for (Variant variant : packed.variants()) {
      if (value.getClass() == type(variant.type())) {
        words[at] = code;
        met.add(value);
        write(variant.members(), index, value);
        return;
      }
      code++;
    }
    throw new IllegalArgumentException(LayoutBuilder.describeHomeless(packed.path(), value));
  }

  private void write(List<Member> members, int index, Object owner) {
    for (Member member : members) {
      Object value =
          member.field() == null
              ? owner instanceof Optional<?> optional ? optional.orElse(null) : owner
              : Fields.get(field(member.field()), owner);
      if (member.references() == null) {
        Packing.packBox(Objects.requireNonNull(value), words, wordOf(member, index));
      } else {
        write(member.references(), index, value);
      }
    }
  }

  private int number(Pool pool, Object object) {
    Integer known = numbers.putIfAbsent(object, count(pool));
    if (known != null && (known >= count(pool) || members(pool).get(known) != object)) {
      throw new IllegalArgumentException(LayoutBuilder.describeHomeless(pool.path, object));
    } else if (known != null) {
      return known;
    } else if (count(pool) == pool.capacity) {
      throw new IllegalArgumentException(
          "it has more than %s of %s; raise @AtMost there"
              .formatted(pool.capacity, Bounds.place(pool.type)));
    }
    met.add(object);
    members(pool).add(object);
    return count(pool) - 1;
  }

  /** Gives the state new records and new members of its pools. */
  public void unpack(int[] from, int at) {
    begin(from, at);
    for (Pool pool : layout.pools()) {
      for (int i = Objects.checkIndex(from[at + pool.count.at()], pool.capacity + 1); i > 0; i--) {
        members(pool).add(Objects.requireNonNull(makers.get(pool)).get());
      }
    }
    for (Pool pool : layout.pools()) {
      for (int i = 0; i < count(pool); i++) {
        unpack(pool, i, members(pool).get(i));
      }
    }
    for (Holder holder : layout.holders()) {
      int index = 0;
      for (int node : holder.group().nodes()) {
        if (holder.field() != null) {
          Fields.set(field(holder.field()), nodes[node], read(holder.references(), index++));
        } else {
          @Nullable Object[] elements = (Object[]) nodes[node];
          for (int i = 0; i < elements.length; i++) {
            elements[i] = read(holder.references(), index++);
          }
        }
      }
    }
    for (Container container : layout.containers()) {
      for (int i = 0; i < container.count(); i++) {
        unpack(container, i, nodes[container.nodes().get(i)]);
      }
    }
  }

  private void unpack(Pool pool, int index, Object object) {
    if (pool.container != null) {
      unpack(pool.container, index, object);
    } else if (object instanceof Object[] elements) {
      Arrays.setAll(elements, i -> read(pool.members.get(0), index * pool.length + i));
    } else if (pool.type.isArray()) {
      Packing.unpackArray(
          words, wordOf(pool.members.get(0), index * pool.length), object, NO_CONSTANTS);
    } else {
      fill(object, pool.members, index);
    }
  }

  private void unpack(Container container, int member, Object collection) {
    int first = start + container.words().at() + member * container.wordsEach();
    boolean sequence = container.kind().isSequence();
    int end =
        sequence ? Objects.checkIndex(words[first], container.bound() + 1) : container.bound();
    List<@Nullable Object> contents = new ArrayList<>();
    for (int i = 0; i < end; i++) {
      boolean present = sequence || (words[first + i / 32] >> i & 1) != 0;
      if (collection instanceof BitSet bits) {
        bits.set(i, present);
      }
      if (present && container.kind().hasKeys()) {
        contents.add(key(container, i));
      }
      if (present && container.slots() != null) {
        contents.add(read(container.slots(), member * container.bound() + i));
      }
    }
    if (!(collection instanceof BitSet)) {
      CollectionKind.refill(collection, contents.toArray());
    }
  }

  private @Nullable Object read(PackedReferences packed, int index) {
    int code = words[start + packed.codes().at() + index];
    if (code < packed.referents().codes()) {
      return referents(packed).decode(code, nodes);
    }
    code -= packed.referents().codes();
    for (Pool pool : packed.pools()) {
      if (code < pool.capacity) {
        return members(pool).get(code);
      }
      code -= pool.capacity;
    }
    Variant variant = packed.variants().get(code);
    Class<?> type = type(variant.type());
    if (JdkValues.isBox(type)) {
      return read(variant.members().get(0), index);
    } else if (type == Optional.class) {
      return Optional.ofNullable(read(variant.members().get(0), index));
    } else if (type.isRecord()) {
      return Instances.create(
          Objects.requireNonNull(RecordConstructors.plain(type)),
          variant.members().stream().map(member -> read(member, index)).toArray());
    }
    // A record's twin is a plain class.
    return fill(Instances.blank(type), variant.members(), index);
  }

  private @Nullable Object read(Member member, int index) {
    return member.references() == null
        ? Packing.unpackBox(words, wordOf(member, index), member.column().type())
        : read(member.references(), index);
  }

  private Object fill(Object object, List<Member> members, int index) {
    for (Member member : members) {
      Fields.set(field(Objects.requireNonNull(member.field())), object, read(member, index));
    }
    return object;
  }

  private int wordOf(Member member, int index) {
    return start + member.column().at() + index * member.column().wordsEach();
  }

  private Object key(Container container, int ordinal) {
    return translated.computeIfAbsent(container.keys().get(ordinal), constantOf);
  }

  private Class<?> type(Class<?> original) {
    return (Class<?>) translated.computeIfAbsent(original, unused -> classOf.apply(original));
  }

  private Field field(Field original) {
    Class<?> owner = type(original.getDeclaringClass());
    return (Field)
        translated.computeIfAbsent(
            original,
            unused ->
                Fields.of(owner).get(Fields.of(original.getDeclaringClass()).indexOf(original)));
  }

  private Referents referents(PackedReferences packed) {
    return SAME.equals(constantOf)
        ? packed.referents()
        : (Referents)
            translated.computeIfAbsent(
                packed, unused -> packed.referents().withConstants(constantOf));
  }
}
