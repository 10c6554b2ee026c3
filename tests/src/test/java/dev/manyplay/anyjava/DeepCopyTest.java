package dev.manyplay.anyjava;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Batch;
import dev.manyplay.Copyable;
import dev.manyplay.Devices;
import dev.manyplay.Engine;
import dev.manyplay.Shared;
import dev.manyplay.States;
import dev.manyplay.UnsupportedGameException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ReferenceEquality") // Identity is under test.
class DeepCopyTest {
  static final class Unit {
    final int id;
    int health;
    final Set<Unit> friends = new HashSet<>();

    Unit(int id) {
      this.id = id;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Unit that && id == that.id;
    }

    @Override
    public int hashCode() {
      return id;
    }
  }

  record Order(Unit unit, List<Unit> targets) {
    Order {
      targets = List.copyOf(targets);
    }
  }

  @SuppressWarnings("serial")
  static final class Roster extends ArrayList<Unit> {
    int added;

    @Override
    public boolean add(Unit unit) {
      added++;
      return super.add(unit);
    }
  }

  static final class Army extends Piles.OnMap {
    static final Unit NOBODY = new Unit(0);

    final Unit first = new Unit(1);
    final Unit second = new Unit(2);
    final List<Unit> units = new ArrayList<>(List.of(first, second));
    final List<Unit> view = Collections.unmodifiableList(units);
    final Order order = new Order(first, List.of(second));
    final Optional<Unit> leader = Optional.of(second);
    final IntSupplier health = () -> first.health;
    final Queue<Unit> weakest =
        new PriorityQueue<>(Comparator.comparingInt(unit -> unit.health + ply));
    final Map<Integer, Unit> roomy = new HashMap<>(256);
    final AtomicInteger gold = new AtomicInteger(5);
    final Roster roster = new Roster();
    final BitSet seen = new BitSet();
    final transient List<String> log = new ArrayList<>();
    @Shared final List<String> names = new ArrayList<>();
    @Shared final List<Army> owner = List.of(this);
    Unit target = NOBODY;

    Army() {
      first.friends.add(second);
      second.friends.add(first);
      weakest.addAll(units);
      roster.add(first);
      roomy.put(17, first);
      roomy.put(2, second);
    }

    @Override
    public boolean canScore() {
      return target == NOBODY;
    }
  }

  static final class Squads extends Piles.OnMap {
    final List<Unit> strict = List.of(new Unit(1));
    final List<Unit> tolerant = Stream.of(new Unit(2)).toList();
  }

  @Test
  void aCopiedConstantListTreatsNullAsItsOriginalDoes() {
    Squads copy = States.copy(new Squads());
    assertThatThrownBy(() -> copy.strict.contains(null)).isInstanceOf(NullPointerException.class);
    assertThat(copy.tolerant.indexOf(null)).isEqualTo(-1);
  }

  @Test
  void aCopyHasItsOwnObjectsWithTheSameAliases() {
    Army army = new Army();
    Army copy = States.copy(army);
    assertThat(States.hash(copy)).isEqualTo(States.hash(army));
    assertThat(copy.first).isNotSameAs(army.first).isSameAs(copy.units.get(0));
    assertThat(copy.order.unit()).isSameAs(copy.first);
    assertThat(copy.order.targets().get(0)).isSameAs(copy.second);
    assertThat(copy.roster.get(0)).isSameAs(copy.first);
    assertThat(copy.roster.added).isOne();
    assertThat(copy.leader).containsSame(copy.second);
    assertThat(copy.second.friends.contains(copy.first)).isTrue();
    assertThat(copy.second.friends.iterator().next()).isSameAs(copy.first);
    assertThat(copy.owner.get(0)).isSameAs(copy);
    assertThat(copy.roomy.keySet()).containsExactly(2, 17);
    assertThat(copy.target).isSameAs(Army.NOBODY);
    assertThat(copy.log).isSameAs(army.log);
    assertThat(copy.names).isSameAs(army.names);

    long before = States.hash(army);
    copy.first.health = 9;
    copy.units.remove(1);
    copy.weakest.remove();
    copy.gold.incrementAndGet();
    copy.seen.set(3);
    assertThat(copy.health.getAsInt()).isEqualTo(9);
    assertThat(copy.view).hasSize(1);
    assertThat(States.hash(army)).isEqualTo(before).isNotEqualTo(States.hash(copy));

    States.copyInto(copy, army);
    assertThat(army.health.getAsInt()).isEqualTo(9);
    assertThat(army.first).isNotSameAs(copy.first);
    assertThat(army.owner.get(0)).isSameAs(army);
  }

  static class Closed extends Piles.OnMap {
    final List<Object> parts = new ArrayList<>(List.of(new SplittableRandom(1)));
  }

  static final class Opened extends Closed implements Copyable<Opened> {
    @Override
    public Opened copy() {
      Opened copy = new Opened();
      copy.ply = ply;
      copy.piles.putAll(piles);
      return copy;
    }
  }

  @Test
  void whatCannotBeCopiedIsNamedAndCopyableServes() {
    assertThatThrownBy(() -> States.copy(new Closed()))
        .isInstanceOf(UnsupportedGameException.class)
        .hasMessageContainingAll("Closed.parts[] is a java.util.SplittableRandom", "Copyable");
    try (Engine engine = Engine.open(Devices.jvm())) {
      assertThat(engine.rollouts(Batch.of(new Opened()).rolloutsEach(200)).checksum())
          .isEqualTo(engine.rollouts(Batch.of(new Piles.OnMap()).rolloutsEach(200)).checksum());
    }
  }
}
