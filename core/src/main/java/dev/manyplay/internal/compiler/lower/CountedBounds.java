package dev.manyplay.internal.compiler.lower;

import dev.manyplay.internal.compiler.bytecode.CollectionCalls.Room;
import dev.manyplay.internal.compiler.bytecode.MethodBody;
import dev.manyplay.internal.state.Bounds;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The bounds that a kernel keeps by counting, which the JVM's twins must count alike. */
public final class CountedBounds {
  /**
   * One count.
   *
   * @param bound what an error states
   * @param most the highest that the count may reach
   */
  public record Counter(String place, int bound, int most) {}

  private record Depth(Class<?> owner, String method) {}

  private record Occupancy(Class<?> type) {}

  private final List<Counter> counters = new ArrayList<>();
  private final Map<Object, Integer> numbers = new HashMap<>();
  private final Map<Class<?>, List<Integer>> creations = new HashMap<>();

  private final Map<String, Room> resized = new HashMap<>();

  /**
   * Returns the creations of collections that a state may keep, each with the bound of its pool.
   */
  public Map<String, Room> resized() {
    return resized;
  }

  /** Returns false if the creation has another pool's bound already. */
  boolean resize(String site, Room room) {
    return resized.computeIfAbsent(site, key -> room).bound() == room.bound();
  }

  public List<Counter> counters() {
    return counters;
  }

  private int add(Object subject, Counter counter) {
    return numbers.computeIfAbsent(
        subject,
        key -> {
          counters.add(counter);
          return counters.size() - 1;
        });
  }

  void addRecursion(MethodBody method) {
    Class<?> owner = method.owner().type();
    add(
        new Depth(owner, method.name() + method.descriptor()),
        new Counter(Bounds.place(owner, method.name()), method.bound(), method.bound()));
  }

  /** Counts what the rules create of a class, and how full that leaves its pool. */
  void addCreation(Class<?> type, int capacity) {
    Class<?> bounded = Objects.requireNonNullElse(Bounds.boundedClass(type), type);
    String place = Bounds.place(bounded);
    int bound = Bounds.of(bounded);
    if (bound == Bounds.MISSING) {
      // Only a measuring run has a use for the count.
      int number = add(type, new Counter(place, bound, Integer.MAX_VALUE));
      creations.put(type, List.of(number));
      return;
    }
    creations.put(
        type,
        List.of(
            add(bounded, new Counter(place, bound, bound)),
            add(new Occupancy(type), new Counter(place, bound, capacity))));
  }

  /** Returns the counter of a method's depth, or -1 if it does not recur. */
  public int depthOf(Class<?> owner, String nameAndDescriptor) {
    return numbers.getOrDefault(new Depth(owner, nameAndDescriptor), -1);
  }

  /** Returns the counters of a class's creations and then of its pool, as far as it has them. */
  public List<Integer> creationOf(Class<?> type) {
    return creations.getOrDefault(type, List.of());
  }

  public Set<Class<?>> createdClasses() {
    return creations.keySet();
  }
}
