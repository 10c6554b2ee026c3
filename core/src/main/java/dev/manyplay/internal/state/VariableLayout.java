package dev.manyplay.internal.state;

import dev.manyplay.internal.state.NodeGroup.Column;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The part of a packed state whose objects come and go. Its words follow those of the fixed part,
 * and any that are not in use are zero.
 *
 * @param columns all of its words, in order
 */
public record VariableLayout(
    List<Holder> holders,
    List<Container> containers,
    List<Pool> pools,
    Map<String, Column> columns) {
  static final VariableLayout NONE = new VariableLayout(List.of(), List.of(), List.of(), Map.of());

  /**
   * Some references of one declared type. Each has a code: 0 for null, and then come the referents,
   * the members of each pool, and one code for each variant.
   */
  public record PackedReferences(
      String path, Column codes, Referents referents, List<Pool> pools, List<Variant> variants) {}

  /** A class of records, boxes or optionals that is packed by value. */
  public record Variant(Class<?> type, List<Member> members) {}

  /** One field of a variant or a pool. A box or an optional has one member, without a field. */
  public record Member(
      @Nullable Field field, Column column, @Nullable PackedReferences references) {}

  /** A field of some nodes, or with no field their elements. */
  public record Holder(NodeGroup group, @Nullable Field field, PackedReferences references) {}

  /**
   * The collections that one path reaches, or those of a pool.
   *
   * @param nodes the fixed ones; none for a pool
   * @param bound the most elements, bits or keys of each
   * @param words for each its size, or a bit for each key or index
   * @param slots {@code bound} for each, if they hold objects
   */
  public record Container(
      String path,
      List<Integer> nodes,
      int count,
      CollectionKind kind,
      String place,
      int bound,
      List<Object> keys,
      Column words,
      @Nullable PackedReferences slots) {
    public int wordsEach() {
      return words.count() / count;
    }

    /** Returns the enum of a set's or a map's keys, and else Object. */
    public Class<?> keyType() {
      return keys.isEmpty() ? Object.class : ((Enum<?>) keys.get(0)).getDeclaringClass();
    }
  }

  /**
   * Room for the objects of one class, or the arrays or collections of one shape, that have no
   * fixed home. They are numbered in the order in which packing meets them, so equal states have
   * equal words.
   */
  public static final class Pool {
    public final Class<?> type;
    public final int capacity;

    /** Holds how many there are. */
    public final Column count;

    /** The fields of an object, or the one member that is all elements of the arrays. */
    public final List<Member> members = new ArrayList<>();

    /** The name in messages and in the paths of columns. */
    public final String path;

    /** The length of each array, and for other objects 1. */
    public final int length;

    /** For collections, their words and slots. */
    public final @Nullable Container container;

    Pool(Class<?> type, int capacity, Column count) {
      this(type, type.getSimpleName(), capacity, count, 1, null);
    }

    Pool(
        Class<?> type,
        String path,
        int capacity,
        Column count,
        int length,
        @Nullable Container container) {
      this.path = path;
      this.length = length;
      this.container = container;

      this.type = type;
      this.capacity = capacity;
      this.count = count;
    }

    /** Returns whether the members are arrays or collections, which are used again once dropped. */
    public boolean isRecycled() {
      return container != null || type.isArray();
    }
  }

  /** Returns the fixed collections, and then those of the pools. */
  public List<Container> allContainers() {
    List<Container> all = new ArrayList<>(containers);
    pools.stream().map(pool -> pool.container).filter(Objects::nonNull).forEach(all::add);
    return all;
  }

  public boolean isEmpty() {
    return columns.isEmpty();
  }

  /** Returns the first word. */
  public int start() {
    return columns.values().iterator().next().at();
  }

  /** Returns the end of its words, and so of the packed state. */
  public int end() {
    return columns.values().stream()
        .mapToInt(each -> each.at() + each.count() * each.wordsEach())
        .reduce(0, Math::max);
  }

  /** Returns whether the objects of a class could come and go, given a bound. */
  public static boolean canPool(Class<?> type) {
    return !type.isInterface() && VariableObjects.obstacleToPool(type) == null;
  }
}
