package dev.manyplay.internal.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.manyplay.Game;
import dev.manyplay.games.ConnectFour;
import dev.manyplay.internal.game.GameTraits;
import dev.manyplay.internal.game.Simulator;
import dev.manyplay.internal.playout.MoveList;
import dev.manyplay.internal.playout.RandomStream;
import java.util.Arrays;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Every position here has two moves, and scores that do not add up to a constant. */
class MinimaxTest {
  private final Tree tree =
      new Tree(
          new int[1000],
          0,
          new TreeShape(
              GameTraits.of(new ConnectFour()),
              new TreeShape.Options(2, TreeShape.Scorer.ROLLOUTS, true, false)));

  @BeforeEach
  void clear() {
    tree.clear(1000);
  }

  @Test
  void eachSeatTakesItsOwnBest() {
    int first = score(child(tree.root, 0), 70, 30);
    score(child(tree.root, 0), 50, 10);
    assertThat(minimax(tree.root)).containsExactly(70, 30);

    score(child(first, 1), 90, 20);
    assertThat(minimax(tree.root)).as("the other reply is unknown").containsExactly(70, 30);
    score(child(first, 1), 40, 25);
    assertThat(minimax(first)).containsExactly(40, 25);
    assertThat(minimax(tree.root)).containsExactly(50, 10);
  }

  @Test
  void aRefutationCountsAtOnce() {
    int first = score(child(tree.root, 0), 70, 30);
    score(child(first, 1), 5, 95);
    assertThat(minimax(first)).containsExactly(5, 95);
  }

  @Test
  void chanceAndRepeatedLeavesAreAveraged() {
    int roll = score(child(tree.root, 0), 70, 30);
    int heads = score(tree.add(roll, 0, Game.CHANCE), 80, 0);
    score(heads, 100, 60);
    score(tree.add(roll, 1, Game.CHANCE), 30, 90);
    assertThat(minimax(heads)).containsExactly(90, 30);
    assertThat(minimax(roll)).containsExactly(70, 50);
  }

  private int child(int parent, int mover) {
    MoveList legal = new Simulator(new ConnectFour()).list;
    legal.add(0);
    legal.add(1);
    RandomStream random = new RandomStream();
    random.start(1);
    return tree.addUntried(parent, mover, legal, random);
  }

  private int score(int leaf, int... scores) {
    tree.backUp(leaf, scores, 0, false, 0);
    Minimax.backUp(tree, leaf, scores, 0);
    return leaf;
  }

  private int[] minimax(int node) {
    return Arrays.copyOfRange(tree.words, tree.minimaxAt(node), tree.minimaxAt(node) + 2);
  }
}
