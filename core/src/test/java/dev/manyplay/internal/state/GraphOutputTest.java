package dev.manyplay.internal.state;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.manyplay.Game;
import dev.manyplay.Moves;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntSupplier;
import org.junit.jupiter.api.Test;

class GraphOutputTest {
  static final class Cell {
    final int number;
    final Set<Cell> neighbours = new HashSet<>();
    transient Object view = new Object();

    Cell(int number) {
      this.number = number;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Cell cell && cell.number == number;
    }

    @Override
    public int hashCode() {
      return number;
    }
  }

  record Hand(List<Cell> cells, Optional<Cell> lead) {
    Hand {
      cells = List.copyOf(cells);
    }
  }

  record Doubling(int value) {
    Doubling {
      value *= 2;
    }
  }

  static final class Table implements Game {
    static final Map<String, List<Cell>> CORNERS = Map.of("top", List.of(new Cell(0), new Cell(1)));
    static final IntSupplier DIE = () -> 4;

    Cell corner = CORNERS.get("top").get(1);
    IntSupplier die = DIE;
    String phase = "deal";

    @Override
    public int player() {
      return CORNERS.size() * DIE.getAsInt();
    }

    @Override
    public void moves(Moves out) {}

    @Override
    public void play(int move) {}

    @Override
    public boolean isOver() {
      return true;
    }

    @Override
    public float score(int player) {
      return 0;
    }
  }

  @SuppressWarnings("unchecked")
  private static <T> T sent(T root) throws Exception {
    byte[] bytes = GraphOutput.write(root, root instanceof Game ? root : null, type -> {});
    return (T) GraphInput.read(bytes, GraphOutputTest.class.getClassLoader());
  }

  @Test
  void aLongRingKeepsItsAliasesAndHashedNeighbours() throws Exception {
    List<Cell> ring = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      ring.add(new Cell(i));
    }
    for (Cell cell : ring) {
      cell.neighbours.add(ring.get((cell.number + 1) % ring.size()));
    }
    Hand hand = sent(new Hand(ring, Optional.of(ring.get(5))));
    assertThat(hand.lead().orElseThrow()).isSameAs(hand.cells().get(5)).isNotSameAs(ring.get(5));
    assertThat(hand.cells())
        .allSatisfy(
            cell -> {
              Cell next = hand.cells().get((cell.number + 1) % ring.size());
              assertThat(cell.neighbours.contains(next)).isTrue();
              assertThat(cell.neighbours.iterator().next()).isSameAs(next);
              assertThat(cell.view).isNull();
            });
  }

  @Test
  void hashTablesKeepTheirOrderAtAnyCapacity() throws Exception {
    for (int capacity : new int[] {1, 16, 1024}) {
      Set<Integer> set = new HashSet<>(capacity);
      Map<Integer, String> map = new HashMap<>(capacity);
      for (int key : new int[] {200, 8, 5, 17, 1}) {
        set.add(key);
        map.put(key, "at " + key);
      }
      assertThat(sent(set)).containsExactlyElementsOf(set);
      assertThat(sent(map)).containsExactlyEntriesOf(map);
    }
  }

  @Test
  void whatTheRulesCanNameKeepsItsIdentity() throws Exception {
    Table table = sent(new Table());
    assertThat(table.corner).isSameAs(Table.CORNERS.get("top").get(1));
    assertThat(table.die).isSameAs(Table.DIE);
    assertThat(table.phase).isSameAs("deal");
  }

  @Test
  void whatCannotArriveWholeIsRefused() {
    Table table = new Table();
    table.die = () -> 6;
    assertThatThrownBy(() -> sent(table))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageStartingWith("Table.die holds a lambda");
    assertThatThrownBy(() -> sent(new Doubling(1)))
        .hasMessageContaining("its constructor changes value");
  }
}
